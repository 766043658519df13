#include "exercise.hpp"

void broadcast(double* data, int count, int root, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  // Part 5: in each step, decide whether this rank sends, receives or rests.
}
