#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace warpmark::vgpu {

struct DeferredAtomic {
  void (*apply)(const DeferredAtomic&) = nullptr;
  std::byte* place = nullptr;
  uint64_t first = 0;
  uint64_t second = 0;
};

/// Applies the atomics of numbered batches of blocks in the batches' order, so that a sum of floats
/// is rounded as on one core. Only the oldest unfinished batch may update memory at once.
class AtomicQueue {
 public:
  using Atomics = std::vector<DeferredAtomic>;

  /// The batches before this one have updated memory already.
  void begin_at(uint64_t batch) { oldest_ = batch; }
  /// If the batch is the oldest, applies its atomics and returns true. With too many, it waits.
  bool catch_up(uint64_t batch, Atomics& atomics);
  void finish(uint64_t batch, Atomics& atomics);
  /// Makes those who wait throw GaveUp.
  void cancel();

 private:
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::atomic<uint64_t> oldest_ = 0;
  std::map<uint64_t, Atomics> finished_;
  size_t finished_atomics_ = 0;
  bool is_cancelled_ = false;
};

}  // namespace warpmark::vgpu
