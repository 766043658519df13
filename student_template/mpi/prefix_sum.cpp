#include "exercise.hpp"

void prefix_sum(const long* values, long* sums, int count, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  // Part 6: keep the total of your subcube beside your sums, and exchange it in each step.
}
