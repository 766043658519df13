#pragma once

#include "marking/checks/mpi/replay.hpp"

namespace warpmark::checks::mpi {

struct WaitChain {
  /// "rank 0 waits in MPI_Recv (a.cpp:7) for a message from rank 1; rank 1 waits ..."
  std::string text;
  trace::SourceLine where;
  /// Of the next rank that waits elsewhere, or of a message that nearly fits.
  trace::SourceLine other;
};

/// Follows who waits for whom to the heart of the deadlock: a cycle, or a rank that has finished.
WaitChain explain(const Section& section, const Deadlock& deadlock);

}  // namespace warpmark::checks::mpi
