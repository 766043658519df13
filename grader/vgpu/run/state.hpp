#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "trace/trace.hpp"
#include "vgpu/kernel.hpp"
#include "vgpu/memory.hpp"

/// The state of a running launch: one Worker a host thread, which runs Blocks of Warps.
namespace warpmark::vgpu {

struct Grid {
  const Kernel* kernel = nullptr;
  trace::Dim3 blocks{1, 1, 1};
  trace::Dim3 threads{1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  std::string parameters;
  /// Where a cooperative launch keeps its grid-wide barrier; 0 for any other.
  uint64_t workspace = 0;
  /// How many blocks the machine holds at once, and on how many SMs.
  uint64_t resident_blocks = 1;
  uint32_t sms = 1;
};

/// The part of a region between the lowest and the highest byte that was accessed.
struct Extent {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;
  uint64_t bytes() const { return end > begin ? end - begin : 0; }
  void include(uint64_t from, uint64_t to) {
    begin = std::min(begin, from);
    end = std::max(end, to);
  }
};

struct Footprint {
  Region region;
  Extent read;
  Extent written;
};

struct OpCounts {
  /// While running: the difference from the operation before, so that a straight run of
  /// operations is counted at its two ends. Afterwards: the count itself.
  uint64_t executions = 0;
  uint64_t sectors = 0;
  uint64_t bank_conflicts = 0;
  /// Where it accessed global memory last, which is where it will most likely go next.
  Footprint* footprint = nullptr;
  uint64_t last_address = 0;
};

struct FaultRecord {
  trace::Fault fault;
  uint64_t block = 0;
};

/// Thrown once a fatal fault is recorded.
struct KernelAborted {};

struct Worker {
  const Grid* grid = nullptr;
  const Memory* memory = nullptr;
  std::vector<OpCounts> counts;
  std::map<int, Footprint> footprints;
  std::map<std::pair<uint32_t, trace::Fault::Kind>, FaultRecord> faults;
  /// By block.
  std::map<uint64_t, std::string> output;
  size_t output_bytes = 0;
  std::string error_output;
  uint64_t longest_warp = 0;
  std::vector<std::unique_ptr<Warp>> spare_warps;
  /// Stands in for the memory behind a small overrun.
  std::array<std::byte, 32> void_bytes{};
};

inline constexpr uint32_t kBarriers = 16;

struct Barrier {
  uint32_t arrived = 0;
  /// 0: every thread that has not exited.
  uint32_t expected = 0;
  uint32_t votes = 0;
  /// Of the last time it opened, for the reductions.
  uint32_t last_arrived = 0;
  uint32_t last_votes = 0;
};

struct Block {
  uint64_t number = 0;
  trace::Dim3 index{};
  std::vector<std::byte> shared;
  std::vector<std::unique_ptr<Warp>> warps;
  uint32_t started_threads = 0;
  uint32_t live_threads = 0;
  std::array<Barrier, kBarriers> barriers{};
};

/// Lanes of a warp that stand at the same operation.
struct Group {
  enum State : uint8_t { Ready, Yielded, AtCollective, AtBarrier };
  uint32_t pc = 0;
  Mask lanes = 0;
  State state = Ready;
  uint32_t barrier = 0;
};

struct Activation {
  const DeviceFunction* function = nullptr;
  uint32_t call_pc = 0;
  /// The registers of an outer call of the same function.
  std::vector<uint64_t> saved;
};

struct Warp {
  std::byte* frame = nullptr;
  Worker* worker = nullptr;
  Block* block = nullptr;
  uint32_t first_thread = 0;
  Mask alive = 0;
  uint64_t executed = 0;
  std::vector<Group> groups;
  std::array<std::vector<std::byte>, kLanes> local;
  std::array<std::vector<Activation>, kLanes> calls;
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };
  std::vector<CacheLine> frame_storage;

  template <class T>
  T* lanes(Slot slot) const {
    return reinterpret_cast<T*>(frame + slot);
  }
  Mask& predicate(Slot slot) const { return *lanes<Mask>(slot); }
  /// Sets the active lanes of a predicate and leaves the others.
  void set_predicate(Slot slot, Mask value, Mask active) const {
    predicate(slot) = (predicate(slot) & ~active) | (value & active);
  }
  const Grid& grid() const { return *worker->grid; }
  const Kernel& kernel() const { return *worker->grid->kernel; }
};

/// The x, y and z of the `number`th point of a box.
inline trace::Dim3 coordinates(uint64_t number, const trace::Dim3& box) {
  if (number < box[0]) return {static_cast<uint32_t>(number), 0, 0};
  return {static_cast<uint32_t>(number % box[0]), static_cast<uint32_t>(number / box[0] % box[1]),
          static_cast<uint32_t>(number / box[0] / box[1])};
}

}  // namespace warpmark::vgpu
