#include "exercise.hpp"

void broadcast(double* data, int count, int root, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  // With these labels the root is 0, and neighbours are still neighbours.
  const int label = rank ^ root;
  for (int bit = p / 2; bit > 0; bit /= 2) {
    if (label % bit != 0) continue;
    const int partner = rank ^ bit;
    if (label & bit) {
      MPI_Recv(data, count, MPI_DOUBLE, partner, 0, comm, MPI_STATUS_IGNORE);
    } else {
      MPI_Send(data, count, MPI_DOUBLE, partner, 0, comm);
    }
  }
}
