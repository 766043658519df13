#pragma once

// Only C++11 is used, since a lab's own build file may ask for it.
#include <ctime>

#include "outlet.hpp"

// The measuring toolchains define these hooks. warpmark_work_ends returns true for another round.
extern "C" [[gnu::weak]] void warpmark_work_starts();
extern "C" [[gnu::weak]] bool warpmark_work_ends();

namespace warpmark {

/// warpmark's hooks in a CUDA program answer these two clocks. A host program reports the time.
inline void mark_section(bool begins) {
  timespec time{};
  if (clock_gettime(begins ? 0x574D01 : 0x574D02, &time) == 0 || !std::getenv("WARPMARK_TIMES"))
    return;
  if (begins) send_report("sections", "", 0);  // The pipe is opened before the time starts.
  clock_gettime(CLOCK_MONOTONIC, &time);
  char line[64];
  const int length = std::snprintf(line, sizeof line, "%c %lld.%09ld\n", begins ? '(' : ')',
                                   static_cast<long long>(time.tv_sec), time.tv_nsec);
  send_report("sections", line, static_cast<size_t>(length));
}

/// The check `speed` times what lies between these two, with the GPU's work that it starts.
inline void begin_section() { mark_section(true); }
inline void end_section() { mark_section(false); }

/// Measures only `work`. `prepare` must restore the inputs, since a timed run repeats both.
template <class Prepare, class Work>
void measure(Prepare prepare, Work work) {
  bool goes_on = true;
  while (goes_on) {
    prepare();
    begin_section();
    if (warpmark_work_starts) warpmark_work_starts();
    work();
    goes_on = warpmark_work_ends && warpmark_work_ends();
    end_section();
  }
}

}  // namespace warpmark
