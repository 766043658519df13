#include "job.hpp"

// The weights differ, so that rows which are swapped give another result.
void relax_row(const double* above, const double* row, const double* below, double* next,
               int width) {
  for (int x = 0; x < width; ++x) next[x] = 0.125 * above[x] + 0.5 * row[x] + 0.375 * below[x];
  warpmark::mpi::note_work(1);
}

static void try_step(Job& job, int p, int rows, int width) {
  const int size = rows * width;
  const auto strip = job.share_of(job.uniform<double>(p * size, 1, 2), size);
  warpmark::Array<double> next = job.poisoned<double>(size);
  char values[64];
  std::snprintf(values, sizeof values, "rows=%d width=%d", rows, width);
  job.run(p, values, "next", next,
          [&](MPI_Comm comm) { relax_strip(strip.data(), next.data(), rows, width, comm); });
}

int main(int argc, char** argv) {
  Job job(argc, argv);
  const int ranks = job.size_of("ranks");
  const int width = job.size_of("width");
  const int sizes[] = {ranks, 3, 2, 1};
  for (const int p : sizes) try_step(job, p, job.size_of("rows"), width);
  try_step(job, ranks, 2, width);
  try_step(job, ranks, 1, width);
}
