#include <algorithm>
#include <vector>

#include "exercise.hpp"

void odd_even_sort(int* keys, int count, MPI_Comm comm) {
  int rank, p;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &p);
  std::sort(keys, keys + count);
  std::vector<int> theirs(count);
  std::vector<int> both(2 * count);
  for (int phase = 0; phase < p; ++phase) {
    const int partner = phase % 2 == rank % 2 ? rank + 1 : rank - 1;
    if (partner < 0 || partner == p) continue;
    MPI_Sendrecv(keys, count, MPI_INT, partner, 0, theirs.data(), count, MPI_INT, partner, 0, comm,
                 MPI_STATUS_IGNORE);
    std::merge(keys, keys + count, theirs.begin(), theirs.end(), both.begin());
    std::copy_n(both.begin() + (rank < partner ? 0 : count), count, keys);
  }
}
