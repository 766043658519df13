#pragma once

#include "course/workers/batch.hpp"

namespace warpmark::workers {

/// Estimates the bytes of memory to reserve for marking one submission.
struct Needs {
  explicit Needs(const Batch& batch);
  /// Adds a margin to the spec's figure, since programs differ in what they keep on the host.
  static uint64_t for_large_case(uint64_t bytes) { return bytes + bytes / 2; }

  bool runs_programs = false;
  /// `ordinary` covers everything but the large cases. `largest` is 0 if none of those is run.
  uint64_t ordinary = 0;
  uint64_t largest = 0;
};

/// Admits workers so that together they stay within the capacity. A lone worker is always admitted.
class MemoryLedger {
 public:
  MemoryLedger(uint64_t capacity, uint64_t ordinary) : capacity_(capacity), ordinary_(ordinary) {}

  /// Returns true if another submission may start. Waiting claims have priority.
  bool has_room() const;
  void start(size_t worker) { held_[worker] = ordinary_; }
  /// The worker waits until next_to_go() returns it, and then holds the bytes until end().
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
