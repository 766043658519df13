#pragma once

#include <set>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"
#include "submission/answers/lists.hpp"

/// Answers that earn their credits entry by entry: choices, sequences and tables.
namespace warpmark::checks {

/// Whether a number, written in a unit of that scale, counts as the value.
bool counts_as(double number, double scale, double value, const spec::Assignment& assignment,
               bool exact);

/// What the student wrote, before any key is looked at.
struct Entries {
  std::set<size_t> ticked;
  /// The ways to read a list.
  std::vector<submission::TypedList> lists;
};

struct Comparison {
  /// Of the credits, from 0 to 1.
  double share = 0;
  /// The answer as it was understood, in the form of the key.
  models::Value taken;
  /// What is wrong with it, such as "row 2 is the first with a wrong entry".
  std::string fault;
  /// Unless empty, why a person has to read it if it is not right.
  std::string doubt;
  bool is_hedged = false;
};

/// With `bindings`, a row also counts if the question's `next_row` gives it from those above.
Comparison compare_entries(const Entries& entries, const spec::Question& question,
                           const models::Value& key, const spec::Assignment& assignment,
                           const spec::Bindings* bindings = nullptr);

/// For a question without a key: all that is wrong with the answer's form, or nothing.
Comparison check_form(const Entries& entries, const spec::Question& question,
                      const spec::Assignment& assignment);

}  // namespace warpmark::checks
