#include "exercise.hpp"

void odd_even_sort(int* keys, int count, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  // Part 7: sort your own keys, and then go through the phases.
}
