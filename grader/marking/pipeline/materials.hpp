#pragma once

#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::pipeline {

std::map<fs::path, std::string> filled_in(const spec::Assignment& assignment,
                                          const std::string& kind);

/// Makes the template's scripts and programs executable again in a folder that holds a copy of it.
void restore_programs(const spec::Assignment& assignment, const fs::path& folder);

/// Writes the handout and the template into a folder, and returns their names. Throws UsageError,
/// before it writes anything, if one of them is there already.
std::vector<fs::path> initialise(const spec::Assignment& assignment, const fs::path& folder);

/// Questions on data are solved for the reference solution's data.
std::vector<result::SolvedPart> solve(const spec::Assignment& assignment);

}  // namespace warpmark::pipeline
