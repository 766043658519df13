#pragma once

#include "marking/checks/mpi/replay.hpp"

namespace warpmark::checks::mpi {

struct WaitChain {
  /// The text reads "rank 0 waits in MPI_Recv (a.cpp:7) for rank 1 to send; rank 1 waits ...".
  std::string text;
  trace::SourceLine where;
  /// This is where the next rank waits, if elsewhere, or the line of a near match.
  trace::SourceLine other;
};

/// Follows the wait-for graph to the deadlock's cause: a cycle, or a rank that has finished.
WaitChain explain(const Section& section, const Deadlock& deadlock);

}  // namespace warpmark::checks::mpi
