#pragma once

#include <optional>
#include <vector>

#include "marking/benchmark/reading.hpp"

namespace warpmark::benchmark {

/// A timing is a candidate timer: the time between two clock reads or events, or a sum of those.
struct Timing {
  double seconds = 0;
  /// The clock's resolution may move `seconds` by this much.
  double slack = 0;
  /// These calls started and stopped the timer. A sum has those of its most flawed piece.
  size_t start = 0;
  size_t stop = 0;
  /// These are the clock values at the first start and the last stop.
  double from = 0;
  double to = 0;
  /// The timer encloses `count` calls of the section, which begin at `first_call` and move `bytes`.
  uint64_t count = 0;
  size_t first_call = 0;
  uint64_t bytes = 0;
  /// This is set if the program times each of the section's calls separately.
  bool one_of_many = false;

  /// This many seconds of earlier work were left at the start, and of its own work at the stop.
  double started_early = 0;
  double stopped_early = 0;
  /// This is set if the host did not wait for all the work, though it happened to finish in time.
  bool lacks_wait = false;
  /// This is set if the events were read before they completed, so the program got no time.
  bool never_read = false;
  /// An overfull timer encloses more launches than there are repetitions.
  bool overfull = false;
  /// The timer also encloses this call of another section.
  std::optional<size_t> foreign_call;

  bool is_unsynchronized() const {
    return started_early > 0 || stopped_early > 0 || lacks_wait || never_read;
  }
  /// Returns 0 for a correct timer. A higher value makes it less likely to be this section's.
  int flaws() const {
    return (is_unsynchronized() ? 1 : 0) + (overfull ? 2 : 0) +
           (foreign_call ? kForeignCallFlaws : 0);
  }
  static constexpr int kForeignCallFlaws = 4;
};

/// Returns every timer around calls of the section, the least flawed and shortest first.
std::vector<Timing> timings_of(const Reading& reading, Section section);
/// Returns the timers between neighbouring clock reads or events that enclose no section's call.
std::vector<Timing> empty_timings(const Reading& reading);

}  // namespace warpmark::benchmark
