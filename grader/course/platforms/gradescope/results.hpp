#pragma once

#include <optional>
#include <string>

#include "marking/result/result.hpp"

namespace warpmark::platforms {

/// Gradescope's results.json, with one test a part. A part that is undecided has no score, and
/// students are then shown no total. All that follows from `marks` has the `visibility`, which is
/// one of Gradescope's words; the self-check is shown at once.
std::string gradescope_results(const result::Result& marks,
                               const std::optional<result::Result>& self_check,
                               const std::string& visibility);

}  // namespace warpmark::platforms
