#pragma once

#include "gpu/card/recording.hpp"

namespace warpmark::runner {

/// Adds to a trace from hardware what only the virtual GPU sees of the same run: stray accesses
/// that hit nothing, races, source lines and counters, and the replays that the probe gave up.
/// Whether a kernel ends, or ends itself, is for the hardware to say.
void merge_simulation(trace::Trace& measured, const trace::Trace& simulated, bool ran_out_of_time);

/// Hardware knows no line of a kernel, so one that has none gets that of its first launch.
void place_kernels_at_launches(trace::Trace& trace, const trace::Measurement& measurement);

}  // namespace warpmark::runner
