#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpmark::submission {

/// A Sense is a token's grammatical role. vocabulary.cpp lists the words of each.
enum class Sense {
  None,
  Filler,       // the, is, about
  Thing,        // block, lane: what is counted or numbered
  Preposition,  // with, for, if
  Per,          // per, each
  Total,        // total, result
  Or,
  Maybe,
  Not,
  No,  // no: denies only what directly follows
  // The senses from here on end a clause.
  Stop,
  And,
  But,
  LineEnd,
  Colon,
  Equals,
  Bound,        // >=
  StrictBound,  // >, more than
  Arrow,
  So,
  Because,
};

struct Token {
  enum Kind { Number, Word, Sign, Open, Close };
  Kind kind = Sign;
  /// The text is in lower case. A set phrase, such as "at least", is one token.
  std::string text;
  /// No space precedes the token.
  bool is_glued = false;
  Sense sense = Sense::None;

  /// `texts` is written as "+|plus".
  bool is(std::string_view texts) const;
  bool ends_clause() const { return sense >= Sense::Stop; }
  bool is_content() const {
    return kind == Word && (sense == Sense::None || sense == Sense::Thing);
  }
};
using Tokens = std::vector<Token>;

/// Digits decides whether "1,5" and "100 000" are one number or two.
enum class Digits { Joined, Parted };

/// Leaves the senses unset; read_tokens() assigns them.
Tokens split_tokens(std::string_view text, Digits digits);

/// Returns an empty token with the sense LineEnd if `at` is out of range.
const Token& token_at(const Tokens& tokens, size_t at);
/// Returns the index after the matching bracket, or that of the line's end.
size_t after_brackets(const Tokens& tokens, size_t open);

}  // namespace warpmark::submission
