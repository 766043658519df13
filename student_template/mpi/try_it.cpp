// For your own experiments with `make run`. It is not marked.
#include <cstdio>

#include "exercise.hpp"

void relax_row(const double* above, const double* row, const double* below, double* next,
               int width) {
  for (int x = 0; x < width; ++x) next[x] = (above[x] + row[x] + below[x]) / 3;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, p;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);

  double data = rank == p - 1 ? 42 : 0;
  broadcast(&data, 1, p - 1, MPI_COMM_WORLD);
  long value = rank + 1, sum = 0;
  prefix_sum(&value, &sum, 1, MPI_COMM_WORLD);
  int keys[] = {2 * (p - rank), 2 * (p - rank) - 1};
  odd_even_sort(keys, 2, MPI_COMM_WORLD);
  double strip[] = {3.0 * rank, 3.0 * rank + 1, 3.0 * rank + 2}, next[3] = {};
  relax_strip(strip, next, 3, 1, MPI_COMM_WORLD);

  std::printf("rank %d: data %g, sum %ld, keys %d %d, next %g %g %g\n", rank, data, sum, keys[0],
              keys[1], next[0], next[1], next[2]);
  MPI_Finalize();
}
