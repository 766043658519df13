#pragma once

#include <string>

#include "result/result.hpp"

namespace warpmark::platforms {

/// Gradescope's results.json, with one test a part. A part that is undecided has no score, and
/// students are then shown no total. `visibility` is one of Gradescope's words.
std::string gradescope_results(const result::Result& result, const std::string& visibility);

}  // namespace warpmark::platforms
