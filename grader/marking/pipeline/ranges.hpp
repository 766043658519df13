#pragma once

#include "gpu/trace/trace.hpp"
#include "marking/result/result.hpp"

namespace warpmark::pipeline {

/// Sums the NVTX ranges of a run by name, and draws them above the device's work.
void add_ranges(const trace::Trace& trace, result::RunResult& result);

}  // namespace warpmark::pipeline
