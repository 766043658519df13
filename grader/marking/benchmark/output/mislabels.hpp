#pragma once

#include "marking/benchmark/output/figures.hpp"
#include "marking/benchmark/output/slot.hpp"

namespace warpmark::benchmark {

/// Sets `mislabel` where a figure contradicts its caption. A figure passes if any one of its
/// numbers agrees with its caption or has no clear one.
void check_captions(const std::vector<Slot>& slots, const std::vector<Reading>& readings,
                    const RunTimings& timings, Figures& figures);

}  // namespace warpmark::benchmark
