#pragma once

#include "marking/checks/mpi/record.hpp"

namespace warpmark::checks::mpi {

struct Deadlock {
  /// Empty if there is none.
  std::vector<Stall> stalls;
  /// By operation: whether its rank got so far.
  std::vector<bool> is_posted;
  /// False if a wildcard, a poll or a wait for any request came out otherwise than in the run, so
  /// that the program might have gone another way from there.
  bool is_certain = true;
};

/// Runs a whole section again as an MPI without buffers would: a send waits for its receive, and a
/// collective for all members.
Deadlock replay_without_buffering(const Section& section);

}  // namespace warpmark::checks::mpi
