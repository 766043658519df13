#pragma once

#include <optional>
#include <string_view>

#include "submission/grammar/tokens.hpp"

namespace warpmark::submission {

/// The text's tokens, each with its sense.
Tokens read_tokens(std::string_view text, Digits digits = Digits::Joined);

/// Whether the words may bring in another's value or another case: "also", "my friend".
bool suggests_rival(const Tokens& words);
/// Whether the words are a sentence in a language that is known well enough to rule that out.
bool only_explains(const Tokens& words);
/// Whether the words hold an "if", or are in a language in which one would not be seen.
bool may_state_condition(const Tokens& words);
/// Whether it is a harmless word that shows its sentence to be in a well-known language.
bool is_telltale(const Token& word);

struct NumberWord {
  enum Kind { Cardinal, Ordinal, Part, Scale };
  Kind kind = Cardinal;
  /// Of a part, such as "thirds", the denominator.
  double value = 0;
};
std::optional<NumberWord> number_word(std::string_view word);

/// The English for a word that is part of a unit, or else the word.
std::string_view unit_word(std::string_view word);

/// Whether two words differ in no more than their endings: "producers" and "producer".
bool is_same_word(std::string_view one, std::string_view other);
/// Whether the first is the second with a slip or two: "comunication", "Kommunikation".
bool is_misspelling(std::string_view typed, std::string_view word);

}  // namespace warpmark::submission
