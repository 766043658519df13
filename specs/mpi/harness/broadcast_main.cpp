#include "job.hpp"

static void try_broadcast(Job& job, int p, int root, int count) {
  const warpmark::Array<double> message = job.uniform<double>(count, -1000, 1000);
  warpmark::Array<double> data = job.rank() == root ? message : job.poisoned<double>(count);
  char values[64];
  std::snprintf(values, sizeof values, "root=%d count=%d", root, count);
  job.run(p, values, "data", data,
          [&](MPI_Comm comm) { broadcast(data.data(), count, root, comm); });
}

int main(int argc, char** argv) {
  Job job(argc, argv);
  const int ranks = job.size_of("ranks");
  const int last_root = job.size_of("last_root");
  for (int p = ranks; p >= 1; p /= 2) {
    for (int root = job.size_of("first_root"); root <= last_root && root < p; ++root)
      try_broadcast(job, p, root, job.size_of("count"));
  }
  try_broadcast(job, ranks, last_root, 1);
  // Too long for MPI to buffer.
  try_broadcast(job, ranks, last_root, 2000);
}
