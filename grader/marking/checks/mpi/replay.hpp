#pragma once

#include "marking/checks/mpi/record.hpp"

namespace warpmark::checks::mpi {

struct Deadlock {
  /// The list is empty if there is no deadlock.
  std::vector<Stall> stalls;
  /// An operation's flag is set if its rank got as far as posting it.
  std::vector<bool> is_posted;
  /// A deadlock is uncertain if a wildcard, a poll or a wait for any request came out differently
  /// in the replay, since the program might then have taken another path.
  bool is_certain = true;
};

/// Replays a complete section so that sends wait for receives, and collectives for all members.
Deadlock replay_without_buffering(const Section& section);

}  // namespace warpmark::checks::mpi
