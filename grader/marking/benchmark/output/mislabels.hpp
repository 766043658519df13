#pragma once

#include "marking/benchmark/output/figures.hpp"
#include "marking/benchmark/output/slot.hpp"

namespace warpmark::benchmark {

/// Sets `mislabel` in the figures that are not what their captions say. One number that is as its
/// caption says, or has no clear one, clears a figure.
void hold_to_captions(const std::vector<Slot>& slots, const std::vector<Reading>& readings,
                      const RunTimings& timings, Figures& figures);

}  // namespace warpmark::benchmark
