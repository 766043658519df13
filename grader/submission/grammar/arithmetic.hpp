#pragma once

#include <optional>
#include <string>
#include <vector>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"
#include "submission/grammar/tokens.hpp"

/// Numbers with their units, and calculations: "1.5e3 ms", "two thirds", "512 MB / 800 GB/s".
namespace warpmark::submission {

struct Term {
  enum Form { Numeral, Spelled, Fraction, Calculation };
  Form form = Numeral;
  /// Its number is NaN if it depends on a name, as "2f + 1" does, or is a range.
  Amount amount;
  /// Of a numeral, what one more in its last digit would add.
  double step = 0;
  /// The numbers and the names that it is made of.
  std::vector<Amount> operands;
  std::vector<std::string> names;
  /// The place after its last token.
  size_t end = 0;
};

struct TermRules {
  Convention convention;
  /// The unit that is asked for, which tells "3/2 ms" from "1/2 ms" as a rate.
  models::Unit unit;
  /// Without them, the b of "a 1 b 2" is no byte.
  bool has_units = true;
  /// Without them, "1024 x 608" and "3-4" are two terms.
  bool has_operators = true;
};

/// The longest term that starts there. A name by itself is none.
std::optional<Term> read_term(const Tokens& tokens, size_t first, const TermRules& rules);

}  // namespace warpmark::submission
