#include "exercise.hpp"

void relax_strip(const double* strip, double* next, int rows, int width, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  // Part 8: start the messages, compute what does not need them, wait, and compute the rest.
}
