#pragma once

// Defined by the toolchains that measure something.
extern "C" [[gnu::weak]] void warpmark_work_starts();
/// True if the work is wanted once more.
extern "C" [[gnu::weak]] bool warpmark_work_ends();

namespace warpmark {

/// Marks the student's work off from the harness's own. `prepare` must restore the inputs, since
/// both are repeated when the work is timed.
template <class Prepare, class Work>
void measure(Prepare prepare, Work work) {
  do {
    prepare();
    if (warpmark_work_starts) warpmark_work_starts();
    work();
  } while (warpmark_work_ends && warpmark_work_ends());
}

}  // namespace warpmark
