#pragma once

#include <mpi.h>

/// What a harness tells the tracer of the `mpi` toolchain. Without these calls, the whole run from
/// MPI_Init to MPI_Finalize is judged as one section.
namespace warpmark::mpi {

/// Only what happens in sections is judged, and each by itself. All ranks begin and end a section
/// together. The first `ranks` of them get a fresh communicator, and the others MPI_COMM_NULL.
/// The values, such as "root=3 count=100", are shown in findings and can be used in a spec's
/// limits.
[[gnu::format(printf, 2, 3)]] MPI_Comm begin_section(int ranks, const char* values, ...);
void end_section();

/// The rank has done so many units of computation. `mpi-overlap` counts them.
void note_work(long units);

/// Promises that a loop which polls so often, with no communication and no noted work in between,
/// is waiting. Without it, no deadlock in a loop around MPI_Test or MPI_Iprobe can be certain.
void limit_polling(long polls);

}  // namespace warpmark::mpi
