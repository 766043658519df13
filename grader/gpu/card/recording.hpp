#pragma once

#include <string>
#include <string_view>

#include "gpu/card/card.hpp"
#include "gpu/trace/measurement.hpp"
#include "gpu/trace/probe_log.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::card {

struct Recording {
  trace::Trace trace;
  trace::Measurement measurement;
  /// The probe came up in the program.
  bool started = false;
  /// The call that found no GPU to work with, and its error.
  std::string unusable;
};

/// The span of a run on the clock that the probe reads.
struct WallClock {
  uint64_t began = 0;
  uint64_t ended = 0;
};

/// Makes a trace from the probe's records. The program could write them, so they may be anything.
Recording read_recording(std::string_view records, const trace::ProbeOrders& orders,
                         const Card& card, WallClock wall);

}  // namespace warpmark::card
