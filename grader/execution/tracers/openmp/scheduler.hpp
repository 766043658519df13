#pragma once

// One thread runs at a time, round-robin in order of creation. Turns are passed by raw futexes, so
// that a race detector does not take them for synchronisation.
namespace warpmark::scheduler {

constexpr int kMostSeats = 1024;

struct Seat {
  int has_turn = 0;
  bool is_taken = false;
  int thread_id = 0;
  pthread_t thread{};
  void* (*start)(void*) = nullptr;
  void* argument = nullptr;
};

static Seat seats[kMostSeats];
static int seats_used = 0;
static thread_local Seat* own_seat = nullptr;
/// The holder is the id of the thread whose turn it is, or 0.
static int holder = 0;
static uint64_t passes = 0;
static bool abandoned = false;

static bool is_abandoned() { return __atomic_load_n(&abandoned, __ATOMIC_SEQ_CST); }
static bool is_seated() { return own_seat != nullptr && !is_abandoned(); }
static void set_holder(int thread_id) { __atomic_store_n(&holder, thread_id, __ATOMIC_SEQ_CST); }

static void wake(Seat& seat) {
  __atomic_store_n(&seat.has_turn, 1, __ATOMIC_SEQ_CST);
  syscall(SYS_futex, &seat.has_turn, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
}

static bool holder_waits_for_another() {
  char text[64] = "";
  snprintf(text, sizeof text, "/proc/self/task/%d/syscall",
           __atomic_load_n(&holder, __ATOMIC_SEQ_CST));
  const long file = syscall(SYS_openat, AT_FDCWD, text, O_RDONLY);
  if (file < 0) return false;
  const long length = syscall(SYS_read, file, text, sizeof text - 1);
  syscall(SYS_close, file);
  return length > 0 && atoi(text) == SYS_futex;
}

static double cpu_seconds() {
  timespec time{};
  syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// A holder that waits without yielding, as on a condition variable, would hang the program.
/// Scheduling is then abandoned, and all threads run freely.
static void await_turn() {
  constexpr int kLooksAsleep = 4;
  constexpr double kSecondsSpinning = 2;
  uint64_t seen = UINT64_MAX;
  int looks_asleep = 0;
  double seen_at = 0;
  while (!__atomic_exchange_n(&own_seat->has_turn, 0, __ATOMIC_SEQ_CST) && !is_abandoned()) {
    const timespec look_after{0, 250'000'000};
    if (syscall(SYS_futex, &own_seat->has_turn, FUTEX_WAIT_PRIVATE, 0, &look_after) == 0) continue;
    if (const uint64_t now = __atomic_load_n(&passes, __ATOMIC_SEQ_CST); now != seen) {
      seen = now;
      seen_at = cpu_seconds();
      looks_asleep = 0;
    }
    looks_asleep = holder_waits_for_another() ? looks_asleep + 1 : 0;
    if (looks_asleep == kLooksAsleep || cpu_seconds() - seen_at > kSecondsSpinning)
      __atomic_store_n(&abandoned, true, __ATOMIC_SEQ_CST);
  }
  set_holder(own_seat->thread_id);
}

static Seat& next_seat() {
  long index = own_seat - seats;
  do {
    index = (index + 1) % seats_used;
  } while (!seats[index].is_taken && &seats[index] != own_seat);
  return seats[index];
}

static bool ends_round() { return &next_seat() <= own_seat; }

static void count_pass() { __atomic_fetch_add(&passes, 1, __ATOMIC_SEQ_CST); }

static void hand_on() {
  set_holder(0);
  count_pass();
  wake(next_seat());
}

static void pass() {
  if (&next_seat() == own_seat) return count_pass();
  hand_on();
  await_turn();
}

static Seat* reserve_seat() {
  int index = 0;
  while (index < seats_used && seats[index].is_taken) ++index;
  if (index == kMostSeats) return nullptr;
  if (index == seats_used) ++seats_used;
  seats[index].is_taken = true;
  return &seats[index];
}

static void sit_down(Seat* seat) {
  own_seat = seat;
  seat->thread_id = static_cast<int>(syscall(SYS_gettid));
}

static void leave() {
  own_seat->is_taken = false;
  hand_on();
  own_seat = nullptr;
}

static bool is_running(pthread_t thread) {
  for (int index = 0; index < seats_used; ++index) {
    if (seats[index].is_taken && seats[index].thread == thread) return true;
  }
  return false;
}

}  // namespace warpmark::scheduler
