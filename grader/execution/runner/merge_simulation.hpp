#pragma once

#include "gpu/card/recording.hpp"

namespace warpmark::runner {

/// Adds to a hardware trace what only the virtual GPU sees: harmless stray accesses, races, source
/// lines, counters and skipped replays. The hardware decides whether a kernel hangs or aborts.
void merge_simulation(trace::Trace& measured, const trace::Trace& simulated, bool ran_out_of_time);

/// Hardware reports no source lines, so a kernel without one gets the line of its first launch.
void place_kernels_at_launches(trace::Trace& trace, const trace::Measurement& measurement);

}  // namespace warpmark::runner
