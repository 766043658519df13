#pragma once

#include <string>
#include <vector>

#include "submission/grammar/arithmetic.hpp"
#include "submission/grammar/tokens.hpp"

namespace warpmark::submission {

/// ListLines holds a list's lines with bullets, remarks and reasons removed.
struct ListLines {
  std::vector<Tokens> lines;
  bool lost_numbers = false;
  bool has_rival = false;
};

ListLines list_lines(const Tokens& tokens, const TermRules& rules);

/// Strips leading working such as "(1024, 608) / (32, 8) =". Returns nothing if there is none.
std::vector<Tokens> without_working(std::vector<Tokens> lines);

}  // namespace warpmark::submission
