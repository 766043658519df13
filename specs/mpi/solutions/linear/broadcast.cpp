#include "exercise.hpp"

void broadcast(double* data, int count, int root, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  if (rank != root) MPI_Recv(data, count, MPI_DOUBLE, root, 0, comm, MPI_STATUS_IGNORE);
  for (int other = 0; rank == root && other < p; ++other) {
    if (other != root) MPI_Send(data, count, MPI_DOUBLE, other, 0, comm);
  }
}
