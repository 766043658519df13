#pragma once

#include <string>
#include <vector>

#include "submission/answers/results.hpp"
#include "submission/grammar/arithmetic.hpp"
#include "submission/grammar/occurrences.hpp"

namespace warpmark::submission {

/// A Figure is a number or calculation in an answer, with what the words around it say of it.
struct Figure : Occurrence {
  Term term;
  /// The noun follows a number without a unit, as in "19 cores".
  std::string noun;
  /// The name precedes the number, as in "S = 9.6" and "lane 5".
  std::string name;
  /// The context reaches to a bracket or the end of the sentence on either side.
  Tokens context;
  /// The value is finite and its unit fits the question.
  bool is_possible = false;
  /// The unit, noun or name is the one that the question asks for.
  bool is_asked = false;
  /// The preceding word occurs in the question's title: "the overhead is 80 s".
  bool is_titled = false;
  /// The figure directly follows a preposition.
  bool is_attached = false;
  /// A count is expected, but the number is not whole.
  bool is_unrounded = false;
  /// The figure is per item, as in "45 ms per request", or is a difference.
  bool is_rate = false;
  /// The figure follows a calculation and "=".
  bool is_computed = false;
  /// A strict figure follows > or <. A compared one is set against the number before it.
  bool is_strict = false;
  bool is_compared = false;

  double number() const { return term.amount.number; }
  bool is_calculation() const { return term.form == Term::Calculation; }
  bool is_worked() const { return term.form >= Term::Fraction; }
  bool is_called_as_asked() const { return is_asked && noun.empty() && !term.amount.unit; }
  bool uses(const Figure& other) const;
};

std::vector<Figure> read_figures(const Tokens& tokens, const Wanted& wanted);

/// Returns the amount in base units, once for each unit that may be meant.
std::vector<double> values_of(const Amount& amount, const Wanted& wanted);
/// Two terms agree if they state one value, up to units and rounding.
bool agree(const Term& one, const Term& other, const Wanted& wanted);

}  // namespace warpmark::submission
