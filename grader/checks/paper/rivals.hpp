#pragma once

#include <vector>

#include "result/result.hpp"
#include "support/files.hpp"

namespace warpmark::checks {

/// Several files could be the one that these items are read from, so a person has to choose. Even
/// a right answer waits, or handing in several would pay.
void hold_for_rivals(const std::vector<fs::path>& rivals, std::vector<result::Item> items,
                     result::Part& marks);

}  // namespace warpmark::checks
