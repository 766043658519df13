#include <vector>

#include "exercise.hpp"

void relax_strip(const double* strip, double* next, int rows, int width, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  const int up = (rank + p - 1) % p;
  const int down = (rank + 1) % p;
  std::vector<double> above(width), below(width);
  const auto row = [&](int y) {
    return y < 0 ? above.data() : y == rows ? below.data() : strip + y * width;
  };
  const auto relax = [&](int y) {
    relax_row(row(y - 1), row(y), row(y + 1), next + y * width, width);
  };

  // Of two ranks, each is both neighbours of the other, so the tags tell the directions apart.
  enum Tag { kUpwards, kDownwards };
  MPI_Request requests[4];
  MPI_Irecv(above.data(), width, MPI_DOUBLE, up, kDownwards, comm, &requests[0]);
  MPI_Irecv(below.data(), width, MPI_DOUBLE, down, kUpwards, comm, &requests[1]);
  MPI_Isend(row(0), width, MPI_DOUBLE, up, kUpwards, comm, &requests[2]);
  MPI_Isend(row(rows - 1), width, MPI_DOUBLE, down, kDownwards, comm, &requests[3]);
  for (int y = 1; y < rows - 1; ++y) relax(y);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  relax(0);
  if (rows > 1) relax(rows - 1);
}
