#pragma once

#include "course/workers/batch.hpp"

namespace warpmark::workers {

/// The memory to set aside for marking one submission.
struct Needs {
  explicit Needs(const Batch& batch);
  /// For a case that the spec says needs `bytes`: programs differ in what they keep on the host.
  static uint64_t for_large_case(uint64_t bytes) { return bytes + bytes / 2; }

  bool runs_programs = false;
  /// For all but the large cases.
  uint64_t ordinary = 0;
  /// For the largest case; 0 if none is to be run.
  uint64_t largest = 0;
};

/// Decides who may go on, so that all the work together stays within the memory. Whoever is alone
/// always may.
class MemoryLedger {
 public:
  MemoryLedger(uint64_t capacity, uint64_t ordinary) : capacity_(capacity), ordinary_(ordinary) {}

  /// Whether another worker may start on a submission. Those who wait come first.
  bool has_room() const;
  void start(size_t worker) { held_[worker] = ordinary_; }
  /// The worker stands still until next_to_go() names it, and holds the bytes until it ends.
  void claim(size_t worker, uint64_t bytes);
  std::optional<size_t> next_to_go();
  void end(size_t worker);

 private:
  bool fits(uint64_t bytes) const;

  uint64_t capacity_;
  uint64_t ordinary_;
  std::map<size_t, uint64_t> held_;
  std::vector<std::pair<size_t, uint64_t>> waiting_;
};

}  // namespace warpmark::workers
