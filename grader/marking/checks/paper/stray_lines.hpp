#pragma once

#include <set>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"

namespace warpmark::checks {

/// A line of the answers file that the student wrote and no answer accounts for.
struct StrayLine {
  int line = 0;
  /// The answers that it may be meant for.
  std::set<std::string> ids;
};

/// Values under keys that the form lacks, reasons that may hold a result, and comments in the place
/// of an answer, in the order of the file.
std::vector<StrayLine> stray_lines(std::string_view bytes, const spec::Assignment& assignment);

}  // namespace warpmark::checks
