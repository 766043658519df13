#include "gpu/vgpu/launch/backup.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <thread>

namespace warpmark::vgpu {

namespace {

/// A copy is seldom read again, so it should neither be fetched into the caches nor stay there.
void copy_past_caches(std::byte* target, const std::byte* source, size_t bytes) {
  size_t done = 0;
#ifdef __SSE2__
  for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i))
    _mm_stream_si128(reinterpret_cast<__m128i*>(target + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + done)));
#endif
  std::memcpy(target + done, source + done, bytes - done);
}

}  // namespace

Backup::Store::~Store() {
  for (std::byte* slab : slabs_) std::free(slab);
}

void Backup::Store::save(std::byte* chunk, uint32_t bytes) {
  if (std::memcmp(chunk, chunk + 1, bytes - 1) == 0) {
    saved_.push_back({chunk, nullptr, bytes, *chunk});
    return;
  }
  if (used_ == slabs_.size() * kHugePage) {
    auto* const slab = static_cast<std::byte*>(std::aligned_alloc(kHugePage, kHugePage));
    if (!slab) throw HostMemoryShort();
    if (!slabs_.empty()) madvise(slab, kHugePage, MADV_HUGEPAGE);
    slabs_.push_back(slab);
  }
  std::byte* const copy = slabs_[used_ / kHugePage] + used_ % kHugePage;
  copy_past_caches(copy, chunk, bytes);
  saved_.push_back({chunk, copy, bytes});
  used_ += kChunkBytes;
}

void Backup::Store::restore() const {
  for (const Saved& saved : saved_) {
    if (saved.copy) {
      std::memcpy(saved.chunk, saved.copy, saved.bytes);
    } else {
      std::fill_n(saved.chunk, saved.bytes, saved.filler);
    }
  }
}

void Backup::Store::clear() {
  saved_.clear();
  used_ = 0;
}

std::atomic<Backup::State>* Backup::states_of(const Region& region) {
  const std::lock_guard lock(mutex_);
  return states_.try_emplace(region.index, region.bytes / kChunkBytes + 1).first->second.data();
}

Backup::Saver::Saver(Backup& backup, const Kernel& kernel, Store& store, Allowance allowance)
    : backup_(backup), store_(store), allowance_(allowance), recent_(kernel.ops.size()) {
  store_.clear();
}

[[gnu::noinline]] void Backup::Saver::save(const Region& region, uint64_t chunk,
                                           std::atomic<State>& state) {
  while (true) {
    State before = Untouched;
    if (state.compare_exchange_strong(before, BeingSaved)) break;
    if (before == IsSaved) return;
    std::this_thread::yield();
  }
  const uint64_t offset = chunk * kChunkBytes;
  try {
    store_.save(region.data + offset,
                static_cast<uint32_t>(std::min(kChunkBytes, region.bytes - offset)));
  } catch (...) {
    state = Untouched;
    throw;
  }
  state.store(IsSaved, std::memory_order_release);
}

void Backup::Saver::on_access(Warp& warp, const Op& op, const Request& request) {
  if (!request.region) return;
  if (store_.bytes() > allowance_.after(warp.worker->operations)) {
    backup_.ran_out = true;
    throw GaveUp{};
  }
  auto& [region, states] = recent_[op.index];
  if (region != request.region) states = backup_.states_of(*(region = request.region));
  request.for_each_stretch([&, states = states](uint64_t offset, uint64_t bytes) {
    for (uint64_t chunk = offset / kChunkBytes; chunk * kChunkBytes < offset + bytes; ++chunk) {
      if (states[chunk].load(std::memory_order_acquire) != IsSaved)
        save(*request.region, chunk, states[chunk]);
    }
  });
}

}  // namespace warpmark::vgpu
