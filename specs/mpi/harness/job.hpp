#pragma once

#include <warpmark/harness.hpp>
#include <warpmark/mpi.hpp>

#include "exercise.hpp"

/// One of the processes of a harness. All of them draw the same numbers, and each takes its share.
class Job : public warpmark::Harness {
 public:
  Job(int argc, char** argv) : Harness(argc, argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    warpmark::mpi::limit_polling(20000);
  }
  ~Job() { MPI_Finalize(); }

  int rank() const { return rank_; }
  int size_of(const char* name) const { return static_cast<int>(argument(name)); }

  template <class T>
  warpmark::Array<T> share_of(const warpmark::Array<T>& all, int count) const {
    warpmark::Array<T> share(count);
    const size_t first = static_cast<size_t>(rank_) * count;
    for (int i = 0; i < count && first + i < all.size(); ++i) share[i] = all[first + i];
    return share;
  }

  /// Calls the student's code on the first `p` ranks, and reports the array that it is to fill.
  template <class T, class Call>
  void run(int p, const char* values, const char* name, warpmark::Array<T>& result, Call call) {
    const MPI_Comm comm = warpmark::mpi::begin_section(p, "%s", values);
    if (rank_ < p) call(comm);
    warpmark::mpi::end_section();
    char label[200];
    std::snprintf(label, sizeof label, "%s on rank %d of %d, with %s", name, rank_, p, values);
    if (rank_ < p) report(label, result);
  }

 private:
  int rank_ = 0;
};
