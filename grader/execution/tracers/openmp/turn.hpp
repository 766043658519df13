#pragma once

namespace warpmark {

/// A turn lasts the time so far divided by this. It thus blurs no phase of a run of any length, and
/// early turns are so short that threads interleave between any two statements.
constexpr uint64_t kTurnsPerDoubling = 384;
/// The first few times that a site shares out work, this many turns last a single step. Otherwise
/// one thread might do all of a short piece of work, and hide its races.
constexpr uint64_t kShortTurns = 256;
constexpr int kVisitsWithShortTurns = 32;
/// Between two yields, a waiting thread tries to steal a task from one random thread.
constexpr int kYieldsPerTurn = 24;
/// A lock extends a turn by up to this many steps, so that the others do not queue behind it.
constexpr int kStepsToUnlock = 64;
constexpr int64_t kStepsToLock = 4;
/// A barrier costs each thread this much, so that very fine-grained work shows no speed-up.
constexpr int64_t kStepsOfBarrier = 200;

struct Turn {
  int64_t steps = 0;
  int64_t length = 0;
  int idle_yields = 0;
  int64_t steps_at_yield = 0;
  int locks = 0;
  uint64_t outermost_lock = 0;
  int64_t locked_since = 0;
};

static thread_local Turn turn;

static void tally_lock() { tally::add_locked(turn.outermost_lock, turn.steps - turn.locked_since); }

static void tally_turn(uintptr_t place) {
  if (turn.locks > 0) tally_lock();
  tally::add_turn(turn.steps, place);
  turn.steps = turn.locked_since = turn.steps_at_yield = turn.idle_yields = 0;
}

static uint64_t short_turns_end = 0;

static void start_turn() {
  turn.length = scheduler::passes < short_turns_end ? 1 : 1 + tally::total.time / kTurnsPerDoubling;
}

static uintptr_t load_bias = 0;

static void note_sharing(const void* place) {
  constexpr size_t kBuckets = 1021;
  static int visits[kBuckets];
  // A place in a library has another address in each run.
  const uintptr_t offset = reinterpret_cast<uintptr_t>(place) - load_bias;
  int& count = visits[offset < INT32_MAX ? offset % kBuckets : 0];
  if (!scheduler::is_seated() || count == kVisitsWithShortTurns) return;
  ++count;
  short_turns_end = scheduler::passes + kShortTurns;
  start_turn();
}

static void end_turn(uintptr_t place = 0) {
  if (!scheduler::is_seated()) {
    turn.length = INT64_MAX;
    syscall(SYS_sched_yield);
    return;
  }
  const int error = errno;
  tally_turn(place);
  if (scheduler::ends_round()) tally::end_round();
  scheduler::pass();
  start_turn();
  errno = error;
}

static void yield() {
  if (turn.steps != turn.steps_at_yield) turn.idle_yields = 0;
  turn.steps_at_yield = turn.steps;
  if (++turn.idle_yields >= kYieldsPerTurn) end_turn();
}

static void note_lock(uint64_t lock) {
  if (turn.locks++ > 0) return;
  turn.outermost_lock = lock;
  turn.locked_since = turn.steps;
}

static void note_unlock() {
  if (turn.locks > 0 && --turn.locks == 0 && scheduler::is_seated()) tally_lock();
}

/// Returns the function that a wrapper of this name hides, and caches it in `kept`.
template <class Function>
static Function* original(Function*& kept, const char* name) {
  if (!kept) kept = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  return kept;
}

}  // namespace warpmark
