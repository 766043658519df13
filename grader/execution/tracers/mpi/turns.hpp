#pragma once

#include <semaphore.h>
#include <sys/mman.h>

#include <ctime>

#include "communicators.hpp"
#include "log.hpp"

/// One rank runs until it has to wait, while the others sleep. So wildcards match alike in every
/// run, waiting costs no CPU time, and a deadlock is a count of idle turns, not a time-out.
namespace tracer {

/// The Board lies in shared memory, and belongs to the rank whose turn it is.
struct Board {
  sem_t turn[kMostRanks];
  long idle_turns;
  /// Messages and collectives under way may take this many rounds of turns without progress.
  long laps_owed;
  int stuck;
  /// Each rank stores the key of the call that it waits for in meet(), or 0.
  uint64_t meeting[kMostRanks];
  /// A summoned rank was woken for the call in meet(), and not for its turn.
  bool is_summoned[kMostRanks];
  /// All members of a call in meet() count these two down atomically.
  int in_call;
  int in_meeting;
};

inline Board* board = nullptr;
inline int world_rank = 0;
inline int world_size = 0;
inline thread_local bool has_turn = false;
inline MPI_Comm private_self = MPI_COMM_NULL;

inline void nap() {
  const timespec time{0, 100'000};
  clock_nanosleep(CLOCK_MONOTONIC, 0, &time, nullptr);
}

/// MPI moves messages only inside its calls.
inline void let_mpi_work() {
  int found = 0;
  PMPI_Iprobe(0, 0, private_self, &found, MPI_STATUS_IGNORE);
}

inline void await_turn() {
  while (sem_wait(&board->turn[world_rank]) != 0) continue;
}

inline void hand_on() { sem_post(&board->turn[(world_rank + 1) % world_size]); }

/// Returns false in all ranks if they cannot share memory.
inline bool open_board() {
  char path[4096];
  snprintf(path, sizeof path, "%s/turns-XXXXXX", report_folder());
  int file = world_rank == 0 ? mkstemp(path) : -1;
  PMPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
  if (world_rank != 0) file = open(path, O_RDWR);
  void* memory = ftruncate(file, sizeof(Board)) == 0
                     ? mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  board = static_cast<Board*>(memory);
  int works = memory != MAP_FAILED && sem_init(&board->turn[world_rank], 1, world_rank == 0) == 0;
  PMPI_Allreduce(MPI_IN_PLACE, &works, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (world_rank == 0) unlink(path);
  return works;
}

inline void note_progress() { board->idle_turns = 0; }

/// Returns when it is this rank's turn again. Returns false at a deadlock.
inline bool pass_turn() {
  constexpr long kLeastLaps = 40;
  if (++board->idle_turns > (kLeastLaps + board->laps_owed) * world_size) return false;
  hand_on();
  await_turn();
  return board->stuck == 0;
}

/// The rank must already have logged what it waits for. The last rank ends the job.
[[noreturn]] inline void leave_deadlock() {
  fflush(nullptr);
  if (++board->stuck == world_size) {
    fputs("The ranks are deadlocked.\n", stderr);
    _exit(EXIT_FAILURE);
  }
  hand_on();
  for (;;) pause();
}

inline void count_down(int& counter) { __atomic_sub_fetch(&counter, 1, __ATOMIC_SEQ_CST); }

inline void await_zero(const int& counter) {
  while (__atomic_load_n(&counter, __ATOMIC_SEQ_CST) > 0) {
    let_mpi_work();
    nap();
  }
}

/// Makes a collective call that has no non-blocking form. The last member to arrive wakes the
/// others for it, and keeps its turn. Returns false at a deadlock.
template <class Together>
bool meet(const Communicator& among, uint64_t purpose, Together together) {
  const auto attend = [&] {
    has_turn = false;
    together();
    count_down(board->in_call);
    await_zero(board->in_call);
    count_down(board->in_meeting);
    has_turn = true;
  };
  note_progress();
  const uint64_t key = board->meeting[world_rank] = mix(among.key, purpose) | 1;
  int present = 0;
  for (int i = 0; i < among.size; ++i) present += board->meeting[among.members[i]] == key;
  if (present < among.size) {
    while (!board->is_summoned[world_rank]) {
      let_mpi_work();
      if (!pass_turn()) return false;
    }
    board->is_summoned[world_rank] = false;
    attend();
    await_turn();
    note_progress();
    return true;
  }
  board->in_call = board->in_meeting = among.size;
  for (int i = 0; i < among.size; ++i) {
    const int member = among.members[i];
    board->meeting[member] = 0;
    if (member == world_rank) continue;
    board->is_summoned[member] = true;
    sem_post(&board->turn[member]);
  }
  attend();
  await_zero(board->in_meeting);
  return true;
}

}  // namespace tracer
