#include "exercise.hpp"

void broadcast(double* data, int count, int root, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  if (p == 1) return;
  MPI_Win window;
  MPI_Win_create(data, count * sizeof(double), sizeof(double), MPI_INFO_NULL, comm, &window);
  MPI_Win_fence(0, window);
  if (rank != root) MPI_Get(data, count, MPI_DOUBLE, root, 0, count, MPI_DOUBLE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}
