#include "job.hpp"

static void try_prefix_sum(Job& job, int p, int count) {
  // Beyond what an int or a double holds exactly.
  constexpr long kLargest = 1L << 58;
  const auto own = job.share_of(job.uniform<long>(p * count, -kLargest, kLargest), count);
  warpmark::Array<long> sums = job.poisoned<long>(count);
  char values[64];
  std::snprintf(values, sizeof values, "count=%d", count);
  job.run(p, values, "sums", sums,
          [&](MPI_Comm comm) { prefix_sum(own.data(), sums.data(), count, comm); });
}

int main(int argc, char** argv) {
  Job job(argc, argv);
  for (int p = job.size_of("ranks"); p >= 1; p /= 2) try_prefix_sum(job, p, job.size_of("count"));
  try_prefix_sum(job, job.size_of("ranks"), 1);
}
