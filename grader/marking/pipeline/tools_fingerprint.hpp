#pragma once

#include "marking/pipeline/options.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::pipeline {

/// Changes when any tool that the chosen parts use does, warpmark's own helpers included. A missing
/// tool is no error.
std::string tools_fingerprint(const spec::Assignment& assignment, const Options& options);

}  // namespace warpmark::pipeline
