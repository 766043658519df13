#pragma once

#include <string>
#include <vector>

#include "submission/grammar/arithmetic.hpp"
#include "submission/grammar/tokens.hpp"

namespace warpmark::submission {

/// The lines of a list, without their bullets, remarks and reasons.
struct ListLines {
  std::vector<Tokens> lines;
  /// What was left out holds numbers.
  bool lost_numbers = false;
  /// What was left out offers another value.
  bool has_rival = false;
};

ListLines list_lines(const Tokens& tokens, const TermRules& rules);

/// Each line from its result on, where working such as "(1024, 608) / (32, 8) =" leads up to that.
/// Empty if no line has any.
std::vector<Tokens> without_working(std::vector<Tokens> lines);

}  // namespace warpmark::submission
