#pragma once

// Counts a run as if the turns of each round ran in parallel. Each line of `addresses-steps`
// describes a slice of the work: its steps, their time, the steps for which one thread works alone,
// the time that locks add, and where the lone thread was.
namespace warpmark::tally {

/// Locks that share a bucket count as one.
constexpr int kLockBuckets = 61;
constexpr uint64_t kSlicesPerDoubling = 256;

struct Round {
  uint64_t steps = 0;
  uint64_t busiest = 0;
  uint64_t second = 0;
  uintptr_t busiest_place = 0;
  uint64_t locked[kLockBuckets] = {};
};

struct Slice {
  uint64_t steps = 0;
  uint64_t time = 0;
  uint64_t alone = 0;
  uint64_t queued = 0;
  uintptr_t place = 0;
};

static uint64_t cores = 1;
constexpr const char* kReport = "addresses-steps";
static bool is_measuring = false;
static Round round;
static Slice slice;
static Slice total;

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static void add_turn(uint64_t steps, uintptr_t place) {
  round.steps += steps;
  round.second = larger(round.second, steps > round.busiest ? round.busiest : steps);
  if (steps <= round.busiest) return;
  round.busiest = steps;
  round.busiest_place = place;
}

static void add_locked(uint64_t lock, uint64_t steps) {
  round.locked[lock % kLockBuckets] += steps;
}

static void write_slice() {
  if (is_measuring && slice.steps > 0)
    report(kReport, "%lu %lu %lu %lu 0x%lx\n", slice.steps, slice.time, slice.alone, slice.queued,
           slice.place);
  slice = {};
}

static void end_round() {
  if (round.steps == 0) return;
  const uint64_t unhindered = larger(round.busiest, (round.steps + cores - 1) / cores);
  uint64_t time = unhindered;
  // Steps under the same lock cannot overlap.
  for (const uint64_t steps : round.locked) time = larger(time, steps);
  const uint64_t alone = round.busiest - round.second;
  if (alone > round.second && round.busiest_place != 0) slice.place = round.busiest_place;
  slice.steps += round.steps;
  slice.time += time;
  slice.alone += alone;
  slice.queued += time - unhindered;
  total.steps += round.steps;
  total.time += time;
  round = {};
  if (slice.steps * kSlicesPerDoubling >= total.steps) write_slice();
}

static void start() {
  is_measuring = true;
  round = {};
  slice = total = {};
}

static void finish(bool is_whole) {
  end_round();
  write_slice();
  report(kReport, is_whole ? "end\n" : "abandoned\n");
  is_measuring = false;
}

}  // namespace warpmark::tally
