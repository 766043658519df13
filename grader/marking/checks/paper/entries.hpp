#pragma once

#include <set>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"
#include "submission/answers/lists.hpp"

namespace warpmark::checks {

bool counts_as(double number, double scale, double value, const spec::Assignment& assignment,
               bool exact);

struct Entries {
  std::set<size_t> ticked;
  /// Each list is one way to parse the answer, the likeliest first.
  std::vector<submission::TypedList> lists;
};

struct Comparison {
  /// The share is the fraction of the credits earned, from 0 to 1.
  double share = 0;
  /// This is the answer as it was understood, in the form of the key.
  models::Value taken;
  std::string fault;
  /// If this reason is not empty, a wrong answer goes to review with it.
  std::string doubt;
  bool is_hedged = false;
};

/// With `bindings`, a row also counts if the question's `next_row` gives it from those above.
Comparison compare_entries(const Entries& entries, const spec::Question& question,
                           const models::Value& key, const spec::Assignment& assignment,
                           const spec::Bindings* bindings = nullptr);

/// Checks only the answer's shape, for a question whose key is withheld.
Comparison check_form(const Entries& entries, const spec::Question& question,
                      const spec::Assignment& assignment);

}  // namespace warpmark::checks
