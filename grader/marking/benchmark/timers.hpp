#pragma once

#include <optional>
#include <vector>

#include "marking/benchmark/reading.hpp"

namespace warpmark::benchmark {

/// A time that the program may have taken: between two clock reads or events, or a sum of such.
struct Timing {
  double seconds = 0;
  /// How far the clock's resolution may move it.
  double slack = 0;
  /// The calls that started and stopped the timer; of a sum, those of its worst piece.
  size_t start = 0;
  size_t stop = 0;
  /// The span on the clock from the first start to the last stop.
  double from = 0;
  double to = 0;
  /// The section's calls that it encloses, the first of them, and their bytes.
  uint64_t count = 0;
  size_t first_call = 0;
  uint64_t bytes = 0;
  /// The program times each of the section's calls by itself.
  bool one_of_many = false;

  /// Seconds of earlier work that were left at the start, and of its own at the stop.
  double started_early = 0;
  double stopped_early = 0;
  /// Its work happened to be done in time, though the host did not wait for all of it.
  bool lacks_wait = false;
  /// The events were read before they had happened, so the program got no time at all.
  bool never_read = false;
  /// It holds more launches than there are repetitions.
  bool overfull = false;
  /// A call of another section that it encloses too.
  std::optional<size_t> intruder;

  bool is_unsynchronized() const {
    return started_early > 0 || stopped_early > 0 || lacks_wait || never_read;
  }
  /// 0 for a timer that is as it should be; the higher, the less likely meant for this section.
  int flaws() const {
    return (is_unsynchronized() ? 1 : 0) + (overfull ? 2 : 0) + (intruder ? kIntruderFlaws : 0);
  }
  static constexpr int kIntruderFlaws = 4;
};

/// Every time that encloses calls of the section, the least flawed and tightest first.
std::vector<Timing> timings_of(const Reading& reading, Section section);
/// The times between neighbouring clock reads or events that enclose no section's call.
std::vector<Timing> empty_timings(const Reading& reading);

}  // namespace warpmark::benchmark
