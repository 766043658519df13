// Makes threads take turns, so that a run is the same on any cores and under any load. A turn ends
// after a number of steps (basic blocks, from -fsanitize-coverage=trace-pc), or when the thread
// waits: with more threads than cores, the real OpenMP runtime then calls sched_yield. The headers
// are parts of this one unit, since nothing in them may be instrumented.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <linux/futex.h>
#include <omp-tools.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#if __has_feature(thread_sanitizer)
// This unit's own copies bypass the wrappers of copies.cpp.
asm(".set memcpy, __real_memcpy; .set memmove, __real_memmove; .set memset, __real_memset");
#endif

// clang-format off
#pragma clang attribute push(__attribute__((no_sanitize("coverage"))), apply_to = function)
#pragma clang attribute push(__attribute__((disable_sanitizer_instrumentation)), apply_to = function)

#include "report.hpp"
#include "scheduler.hpp"
#include "tally.hpp"
#include "turn.hpp"
#include "threads.hpp"
#include "tasks.hpp"
#include "teams.hpp"
#include "recycling.hpp"
#include "runtime.hpp"
// clang-format on

namespace warpmark {

static int note_load_bias(dl_phdr_info* executable, size_t, void*) {
  load_bias = executable->dlpi_addr;
  return 1;
}

/// Without this confirmation, a run with no race reports could mean that no detector ran.
static void confirm_race_detector() {
  report("race-detector",
         archer ? "ready\n" : "Archer (libarcher.so, beside libomp.so) did not load.\n");
}

[[gnu::constructor(101)]] static void seat_main_thread() {
  // On one core the runtime yields at once when it waits, and turns are cheap to pass.
  cpu_set_t one_core;
  CPU_ZERO(&one_core);
  CPU_SET(sched_getcpu(), &one_core);
  sched_setaffinity(0, sizeof one_core, &one_core);
  dl_iterate_phdr(note_load_bias, nullptr);
  scheduler::sit_down(scheduler::reserve_seat());
  scheduler::set_holder(scheduler::own_seat->thread_id);
  start_turn();
  tally::cores = omp_get_max_threads();  // This call also starts the runtime and the tool.
  if (__has_feature(thread_sanitizer)) confirm_race_detector();
}

extern "C" {

void __sanitizer_cov_trace_pc() {
  if (++turn.steps < turn.length) return;
  if (turn.locks > 0 && turn.steps - kStepsToUnlock < turn.length) return;
  end_turn(reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - 1 - load_bias);
}

// A program that asks for the number of cores gets that of the modelled machine.
int omp_get_num_procs() { return static_cast<int>(tally::cores); }
int get_nprocs() noexcept { return static_cast<int>(tally::cores); }

void warpmark_work_starts() {
  tally_turn(0);
  tally::start();
  start_turn();
}

bool warpmark_work_ends() {
  tally_turn(0);
  tally::finish(!scheduler::is_abandoned());
  report("teams", "threads %d\n", scheduler::seats_used);
  start_turn();
  return false;
}
}

}  // namespace warpmark

#pragma clang attribute pop
#pragma clang attribute pop
