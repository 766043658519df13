#pragma once

#include <string>
#include <vector>

#include "submission/answers/results.hpp"
#include "submission/grammar/arithmetic.hpp"
#include "submission/grammar/occurrences.hpp"

namespace warpmark::submission {

/// A term in the answer to a question for a quantity, with what the words around it say of it.
struct Figure : Occurrence {
  Term term;
  /// The word behind a number without a unit, as in "19 cores".
  std::string noun;
  /// The word that it is given under, as in "S = 9.6" and "lane 5".
  std::string name;
  /// The tokens on either side, as far as a bracket or the end of the sentence.
  Tokens context;
  /// It has a value, and by its unit that could be the answer.
  bool is_possible = false;
  /// Its unit, its noun or its name is that of the question.
  bool is_asked = false;
  /// The word before it is one of the question's title: "the overhead is 80 s".
  bool is_titled = false;
  /// It stands right behind a preposition.
  bool is_attached = false;
  /// A count is asked for, and it is none.
  bool is_unrounded = false;
  /// It is for each of something, as in "45 ms per request", or a difference.
  bool is_rate = false;
  /// It stands behind a calculation and "=".
  bool is_computed = false;
  /// It stands behind > or <, or is compared with the number before it.
  bool is_strict = false;
  bool is_compared = false;

  double number() const { return term.amount.number; }
  bool is_calculation() const { return term.form == Term::Calculation; }
  bool is_worked() const { return term.form >= Term::Fraction; }
  bool is_called_as_asked() const { return is_asked && noun.empty() && !term.amount.unit; }
  /// Whether it is worked out from the other's value or name.
  bool uses(const Figure& other) const;
};

std::vector<Figure> read_figures(const Tokens& tokens, const Wanted& wanted);

/// The amount in base units, for each unit that it may be in.
std::vector<double> values_of(const Amount& amount, const Wanted& wanted);
/// Whether the two state one value, in other units or with fewer digits.
bool agree(const Term& one, const Term& other, const Wanted& wanted);

}  // namespace warpmark::submission
