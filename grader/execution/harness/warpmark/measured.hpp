#pragma once

// The measuring toolchains define these hooks. warpmark_work_ends returns true for another round.
extern "C" [[gnu::weak]] void warpmark_work_starts();
extern "C" [[gnu::weak]] bool warpmark_work_ends();

namespace warpmark {

/// Measures only `work`. `prepare` must restore the inputs, since a timed run repeats both.
template <class Prepare, class Work>
void measure(Prepare prepare, Work work) {
  do {
    prepare();
    if (warpmark_work_starts) warpmark_work_starts();
    work();
  } while (warpmark_work_ends && warpmark_work_ends());
}

}  // namespace warpmark
