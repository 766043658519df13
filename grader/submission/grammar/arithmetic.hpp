#pragma once

#include <optional>
#include <string>
#include <vector>

#include "submission/answers/amount.hpp"
#include "submission/answers/numerals.hpp"
#include "submission/grammar/tokens.hpp"

namespace warpmark::submission {

struct Term {
  enum Form { Numeral, Spelled, Fraction, Calculation };
  Form form = Numeral;
  /// The number is NaN for a range, or if it depends on a name as "2f + 1" does.
  Amount amount;
  /// The step is the place value of a numeral's last digit.
  double step = 0;
  std::vector<Amount> operands;
  std::vector<std::string> names;
  size_t end = 0;
};

struct TermRules {
  Convention convention;
  /// The expected unit decides whether "3/2 ms" is a time or a rate.
  models::Unit unit;
  /// Without units, the b of "a 1 b 2" is not a byte.
  bool has_units = true;
  /// Without operators, "1024 x 608" and "3-4" are two terms each.
  bool has_operators = true;
};

/// Parses the longest term at `first`, such as "512 MB / 800 GB/s". A lone name is not a term.
std::optional<Term> read_term(const Tokens& tokens, size_t first, const TermRules& rules);

}  // namespace warpmark::submission
