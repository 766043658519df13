#pragma once

#include "marking/spec/assignment.hpp"
#include "service/jobs/order.hpp"

/// Anything in a course's cache can be made again.
namespace warpmark::jobs {

/// Waits for the lock on a file, which ends with the descriptor.
Descriptor wait_for_lock(const fs::path& file);

/// Loads one student's builds and runs together with the reference's, which the class shares.
class KeptEvidence {
 public:
  KeptEvidence(const Order& order, const char* purpose);
  cache::Evidence* get() { return &evidence_; }
  void save();

 private:
  fs::path own_file_;
  fs::path shared_file_;
  cache::Evidence evidence_;
  size_t shared_entries_ = 0;
};

/// Students' runs and checks use a release, so they cannot tell more than one does.
spec::Assignment release_of(const spec::Assignment& assignment, const Order& order,
                            const StepListener& progress);

/// Removes the folders that were used longest ago, until the rest fit into `bytes`.
void prune_caches(const fs::path& root, uint64_t bytes);

}  // namespace warpmark::jobs
