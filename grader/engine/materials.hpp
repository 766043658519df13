#pragma once

#include "result/result.hpp"
#include "spec/assignment.hpp"

/// What is made from an assignment alone.
namespace warpmark::engine {

/// Writes the handout and the template into a folder, and returns their names. Throws UsageError,
/// before it writes anything, if one of them is there already.
std::vector<fs::path> initialise(const spec::Assignment& assignment, const fs::path& folder);

/// Questions on data are solved for the reference solution's data.
std::vector<result::SolvedPart> solve(const spec::Assignment& assignment);

}  // namespace warpmark::engine
