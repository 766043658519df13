#pragma once

#include <string>
#include <string_view>
#include <vector>

/// The tokens from which quantities, choices, lists and shapes are all read.
namespace warpmark::submission {

/// What a word or a sign does in an answer. vocabulary.cpp has the words of each.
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
  No,  // denies only what stands right behind it
  // Those that follow end a clause.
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
  /// In lower case. A set phrase, such as "at least", is one token.
  std::string text;
  /// No blank stands before it.
  bool is_glued = false;
  Sense sense = Sense::None;

  /// `texts` is written as "+|plus".
  bool is(std::string_view texts) const;
  bool ends_clause() const { return sense >= Sense::Stop; }
  /// A word that says something of its own.
  bool is_content() const {
    return kind == Word && (sense == Sense::None || sense == Sense::Thing);
  }
};
using Tokens = std::vector<Token>;

/// Whether "1,5" and "100 000" are one number or two.
enum class Digits { Joined, Parted };

/// Tokens without senses.
Tokens split_tokens(std::string_view text, Digits digits);

/// Past the end it gives a token that is nothing.
const Token& token_at(const Tokens& tokens, size_t at);
/// The place after the bracket that closes the one at `open`, or else that of the line's end.
size_t after_brackets(const Tokens& tokens, size_t open);

}  // namespace warpmark::submission
