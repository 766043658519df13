#pragma once

#include <mpi.h>

/// A harness guides the MPI tracer with these calls. Without them the whole run is one section.
namespace warpmark::mpi {

/// Only sections are judged, each by itself, and all ranks begin and end them together. The first
/// `ranks` ranks get a fresh communicator, and the others MPI_COMM_NULL. The values, such as
/// "root=3 count=100", appear in findings and can be used in a spec's limits.
[[gnu::format(printf, 2, 3)]] MPI_Comm begin_section(int ranks, const char* values, ...);
void end_section();

/// Records units of computation for the check `mpi-overlap`.
void note_work(long units);

/// Declares that a loop which polls this often, without communication or noted work, is waiting.
/// Otherwise no deadlock in a loop around MPI_Test or MPI_Iprobe can be certain.
void limit_polling(long polls);

}  // namespace warpmark::mpi
