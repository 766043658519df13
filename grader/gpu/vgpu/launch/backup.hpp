#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {

/// Saves each chunk of device memory before a launch first writes to it, so that it can be undone.
class Backup {
 public:
  static constexpr uint64_t kChunkBytes = 2048;

  /// A store holds the chunks that one worker saved. It keeps its pages for the next launch.
  class Store {
   public:
    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store();

    void save(std::byte* chunk, uint32_t bytes);
    void restore() const;
    void clear();
    uint64_t bytes() const { return used_; }

   private:
    struct Saved {
      std::byte* chunk = nullptr;
      /// The copy is null if all bytes equal `filler`, as in a fresh allocation.
      const std::byte* copy = nullptr;
      uint32_t bytes = 0;
      std::byte filler{};
    };

    std::vector<Saved> saved_;
    std::vector<std::byte*> slabs_;
    uint64_t used_ = 0;
  };

  enum State : uint8_t { Untouched, BeingSaved, IsSaved };

  /// The first touch of fresh pages is slow, so a store may grow only with the work that it serves.
  struct Allowance {
    static constexpr uint64_t kLeastBytes = uint64_t{16} << 20;
    static constexpr uint64_t kBytesPerOperation = 16;

    uint64_t earlier_operations = 0;
    uint64_t most_bytes = 0;

    uint64_t after(uint64_t operations) const {
      return std::min(kLeastBytes + (earlier_operations + operations) * kBytesPerOperation,
                      most_bytes);
    }
  };

  /// A saver observes one worker, and makes it give up beyond its allowance.
  class Saver final : public Observer {
   public:
    Saver(Backup& backup, const Kernel& kernel, Store& store, Allowance allowance);

    bool sees(const Op& op) const override {
      return op.access != AccessKind::Load && op.space != ptx::Space::Shared;
    }
    void on_access(Warp& warp, const Op& op, const Request& request) override;

   private:
    void save(const Region& region, uint64_t chunk, std::atomic<State>& state);

    Backup& backup_;
    Store& store_;
    Allowance allowance_;
    std::vector<std::pair<const Region*, std::atomic<State>*>> recent_;
  };

  std::atomic<bool> ran_out = false;

 private:
  std::atomic<State>* states_of(const Region& region);

  std::mutex mutex_;
  std::map<int, std::vector<std::atomic<State>>> states_;
};

}  // namespace warpmark::vgpu
