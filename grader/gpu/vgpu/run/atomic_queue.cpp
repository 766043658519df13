#include "gpu/vgpu/run/atomic_queue.hpp"

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {
namespace {

constexpr size_t kMostDeferred = 1 << 19;

void apply_all(AtomicQueue::Atomics& atomics) {
  for (const DeferredAtomic& atomic : atomics) atomic.apply(atomic);
  atomics.clear();
}

}  // namespace

bool AtomicQueue::catch_up(uint64_t batch, Atomics& atomics) {
  if (oldest_ != batch) {
    if (atomics.size() < kMostDeferred) return false;
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return oldest_ == batch || is_cancelled_; });
    if (is_cancelled_) throw GaveUp{};
  }
  apply_all(atomics);
  return true;
}

void AtomicQueue::finish(uint64_t batch, Atomics& atomics) {
  std::unique_lock lock(mutex_);
  advanced_.wait(
      lock, [&] { return oldest_ == batch || finished_atomics_ < kMostDeferred || is_cancelled_; });
  if (is_cancelled_) throw GaveUp{};
  if (oldest_ != batch) {
    finished_atomics_ += atomics.size();
    finished_[batch] = atomics;
    return atomics.clear();
  }
  apply_all(atomics);
  while (auto next = finished_.extract(++batch)) {
    finished_atomics_ -= next.mapped().size();
    apply_all(next.mapped());
  }
  oldest_ = batch;
  advanced_.notify_all();
}

void AtomicQueue::cancel() {
  const std::lock_guard lock(mutex_);
  is_cancelled_ = true;
  advanced_.notify_all();
}

}  // namespace warpmark::vgpu
