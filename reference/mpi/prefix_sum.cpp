#include <vector>

#include "exercise.hpp"

void prefix_sum(const long* values, long* sums, int count, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  std::vector<long> total(values, values + count);
  std::vector<long> theirs(count);
  for (int i = 0; i < count; ++i) sums[i] = values[i];
  for (int bit = 1; bit < p; bit *= 2) {
    const int partner = rank ^ bit;
    MPI_Sendrecv(total.data(), count, MPI_LONG, partner, 0, theirs.data(), count, MPI_LONG, partner,
                 0, comm, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; ++i) {
      total[i] += theirs[i];
      if (partner < rank) sums[i] += theirs[i];
    }
  }
}
