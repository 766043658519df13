#pragma once

#include "marking/pipeline/options.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::pipeline {

/// Hashes the tools that the chosen parts use, warpmark's helpers included. Tools may be missing.
std::string tools_fingerprint(const spec::Assignment& assignment, const Options& options);

}  // namespace warpmark::pipeline
