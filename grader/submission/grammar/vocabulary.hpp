#pragma once

#include <optional>
#include <string_view>

#include "submission/grammar/tokens.hpp"

namespace warpmark::submission {

Tokens read_tokens(std::string_view text, Digits digits = Digits::Joined);

/// Detects words that may introduce someone else's value or another case: "also", "my friend".
bool suggests_rival(const Tokens& words);
/// Returns true only if the language is known well enough to rule out a rival value.
bool only_explains(const Tokens& words);
/// Returns true for an "if", and for a language in which an "if" would go unnoticed.
bool may_state_condition(const Tokens& words);
/// A telltale is a harmless word that shows its sentence to be in a well-known language.
bool is_telltale(const Token& word);

struct NumberWord {
  enum Kind { Cardinal, Ordinal, Part, Scale };
  Kind kind = Cardinal;
  /// A Part such as "thirds" has its denominator as value.
  double value = 0;
};
std::optional<NumberWord> number_word(std::string_view word);

/// Translates a word of a unit into English; other words are returned unchanged.
std::string_view unit_word(std::string_view word);

/// Words count as the same if only their endings differ: "producers" and "producer".
bool is_same_word(std::string_view one, std::string_view other);
bool is_misspelling(std::string_view typed, std::string_view word);

}  // namespace warpmark::submission
