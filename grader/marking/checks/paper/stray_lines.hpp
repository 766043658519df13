#pragma once

#include <set>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"

namespace warpmark::checks {

/// A StrayLine is a line that the student wrote in the answers file and no answer accounts for.
struct StrayLine {
  int line = 0;
  std::set<std::string> ids;
};

/// Finds, in file order, unknown keys, `why` texts that may hold a result, and answers in comments.
std::vector<StrayLine> stray_lines(std::string_view bytes, const spec::Assignment& assignment);

}  // namespace warpmark::checks
