#include <climits>

#include "job.hpp"

static void try_sort(Job& job, int p, int count, const warpmark::Array<int>& all,
                     const char* name) {
  warpmark::Array<int> keys = job.share_of(all, count);
  char values[64];
  std::snprintf(values, sizeof values, "count=%d", count);
  job.run(p, values, name, keys, [&](MPI_Comm comm) { odd_even_sort(keys.data(), count, comm); });
}

/// They have the furthest to go, and need every phase.
static warpmark::Array<int> descending(Job& job, int size) {
  warpmark::Array<int> keys = job.uniform<int>(size, 0, 9);
  for (int i = 0; i < size; ++i) keys[i] += 10 * (size / 2 - i);
  return keys;
}

int main(int argc, char** argv) {
  Job job(argc, argv);
  const int ranks = job.size_of("ranks");
  const int count = job.size_of("count");
  const int sizes[] = {ranks, ranks - 1, 3, 2, 1};
  for (const int p : sizes) {
    try_sort(job, p, count, descending(job, p * count), "keys (descending at first)");
    try_sort(job, p, count, job.uniform<int>(p * count, INT_MIN, INT_MAX), "keys (random)");
  }
  try_sort(job, ranks, count, job.uniform<int>(ranks * count, -2, 2), "keys (many alike)");
  try_sort(job, ranks, 1, descending(job, ranks), "keys (descending at first)");
}
