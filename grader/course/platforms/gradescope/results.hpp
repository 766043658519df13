#pragma once

#include <optional>
#include <string>

#include "marking/result/result.hpp"

namespace warpmark::platforms {

/// Returns results.json with one test per part. An undecided part has no score and hides the total.
/// `visibility` is Gradescope's keyword and applies to `marks`; the self-check is always visible.
std::string gradescope_results(const result::Result& marks,
                               const std::optional<result::Result>& self_check,
                               const std::string& visibility);

}  // namespace warpmark::platforms
