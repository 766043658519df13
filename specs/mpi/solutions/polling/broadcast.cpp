#include <vector>

#include "exercise.hpp"

// Lowest dimension first, all children at once, as one derived type, and without blocking.
void broadcast(double* data, int count, int root, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  MPI_Datatype all;
  MPI_Type_contiguous(count, MPI_DOUBLE, &all);
  MPI_Type_commit(&all);
  int done = rank == root;
  while (!done) MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &done, MPI_STATUS_IGNORE);
  if (rank != root) MPI_Recv(data, 1, all, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
  std::vector<MPI_Request> requests;
  for (int bit = p / 2; bit > (rank ^ root); bit /= 2)
    MPI_Isend(data, 1, all, rank ^ bit, bit, comm, &requests.emplace_back());
  for (done = 0; !done;)
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
  MPI_Type_free(&all);
}
