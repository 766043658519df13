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
  bool started = false;
  /// This names the call that found no usable GPU and its error, or is empty.
  std::string unusable;
};

/// Both times are nanoseconds of CLOCK_MONOTONIC, which the probe also reads.
struct WallClock {
  uint64_t began = 0;
  uint64_t ended = 0;
};

/// Builds a trace from the probe's records, which are untrusted: the program can write them.
Recording read_recording(std::string_view records, const trace::ProbeOrders& orders,
                         const Card& card, WallClock wall);

}  // namespace warpmark::card
