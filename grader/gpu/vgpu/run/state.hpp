#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/affine.hpp"
#include "gpu/vgpu/kernel.hpp"
#include "gpu/vgpu/memory.hpp"
#include "gpu/vgpu/run/observer.hpp"
#include "gpu/vgpu/run/pattern.hpp"
#include "gpu/vgpu/run/samples.hpp"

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
  /// What shared memory, local memory and registers hold before they are written.
  std::byte fresh_byte{};

  uint64_t warps_per_block() const { return (trace::volume(threads) + kLanes - 1) / kLanes; }
};

/// Warp operations that a launch may take: in all, and without a block coming to its end. For the
/// latter, which is there to end an endless kernel soon, slow operations count many times.
struct Budget {
  uint64_t launch = UINT64_MAX;
  uint64_t block = UINT64_MAX;
};

/// The part of a region between the lowest and the highest byte that was accessed.
struct Extent {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;
  uint64_t bytes() const { return end > begin ? end - begin : 0; }
  void include(uint64_t from, uint64_t to) {
    if (from < begin) begin = from;
    if (to > end) end = to;
  }
};

struct Footprint {
  Region region;
  Extent read;
  Extent written;
  /// By atomics, which count as reads and writes too.
  Extent updated;

  void include(AccessKind access, uint64_t begin, uint64_t end) {
    if (access != AccessKind::Store) read.include(begin, end);
    if (access != AccessKind::Load) written.include(begin, end);
    if (access == AccessKind::Atomic) updated.include(begin, end);
  }
};

struct OpCounts {
  /// While running: the difference from the operation before, so that a straight run of
  /// operations is counted at its two ends. Afterwards: the count itself.
  uint64_t executions = 0;
  uint64_t idle_lanes = 0;
  /// Times that a branch sent a warp's lanes two ways.
  uint64_t splits = 0;
  uint64_t global_requests = 0;
  uint64_t sectors = 0;
  uint64_t ideal_sectors = 0;
  uint64_t cache_lines = 0;
  uint64_t shared_requests = 0;
  uint64_t shared_passes = 0;
  uint64_t bank_conflicts = 0;
  /// For atomics: the lanes beyond the first on the busiest address of each request.
  uint64_t collisions = 0;

  uint64_t lanes() const { return executions * kLanes - idle_lanes; }
  void add(const OpCounts& other);
};

struct OpState {
  OpCounts counts;
  /// What it accessed last, which is most likely what it will access next.
  Footprint* footprint = nullptr;
  Pattern* pattern = nullptr;
  uint64_t last_data = 0;
  /// Requests of whole cache lines, which are added to the counts at the end.
  uint64_t streamed_requests = 0;
};

struct FaultKey {
  static constexpr uint32_t kNoOp = UINT32_MAX;

  uint32_t op = 0;
  trace::Fault::Kind kind{};
  uint32_t other_op = kNoOp;

  auto operator<=>(const FaultKey&) const = default;
};

struct FaultRecord {
  trace::Fault fault;
  uint64_t block = 0;
};

/// Thrown once a fatal fault is recorded.
struct KernelAborted {
  uint64_t block = 0;
};

struct Worker {
  const Grid* grid = nullptr;
  Memory* memory = nullptr;
  std::vector<Observer*> observers;
  /// One for each operation, and one for the end.
  std::vector<OpState> states;
  std::map<int, Footprint> footprints;
  std::map<FaultKey, FaultRecord> faults;
  Samples samples;
  /// Rises whenever memory may have changed or a thread has ended.
  uint64_t progress = 0;
  /// Atomics, and accesses that went lane by lane.
  uint64_t slow_operations = 0;
  /// By block.
  std::map<uint64_t, std::string> output;
  size_t output_bytes = 0;
  std::string error_output;
  uint64_t longest_warp = 0;
  uint64_t longest_sleep = 0;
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
  /// The first to arrive since then.
  const Op* first_op = nullptr;
  uint32_t first_thread = 0;
};

/// Lanes of a warp that have gone around a barrier since the last one opened.
struct Bypassers {
  const Bypass* bypass = nullptr;
  uint32_t branch = 0;
  uint32_t first_thread = 0;
  Mask lanes = 0;
};

struct Block {
  uint64_t number = 0;
  /// No two blocks that run at once on a worker have the same; observers keep their state by it.
  size_t seat = 0;
  /// It is one of the few that are watched closely for the profile.
  bool is_sampled = false;
  /// By the samples or by observers.
  bool is_watched = false;
  trace::Dim3 index{};
  std::vector<std::byte> shared;
  std::vector<std::unique_ptr<Warp>> warps;
  uint32_t started_threads = 0;
  uint32_t live_threads = 0;
  std::array<Barrier, kBarriers> barriers{};
  std::vector<Bypassers> bypassers;
};

/// The operations that a warp runs before its other lanes, and then other blocks, get their turn;
/// and how many of them an operation that polls counts for.
inline constexpr uint64_t kPatience = 1 << 16;
inline constexpr uint64_t kPollCost = kPatience / 64;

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
  uint64_t frame = 0;
  /// The registers of an outer call of the same function.
  std::vector<uint64_t> saved;
};

struct Warp {
  std::byte* frame = nullptr;
  std::vector<Affine> forms;
  Worker* worker = nullptr;
  /// The worker's.
  OpState* states = nullptr;
  Block* block = nullptr;
  uint32_t first_thread = 0;
  Mask alive = 0;
  uint64_t executed = 0;
  /// In nanoseconds.
  uint64_t slept = 0;
  /// It gives way once it has executed this much; polling brings that nearer.
  uint64_t patient_until = 0;
  /// Observers see each step of the runs that have one of these bits in ValueFlow::watches.
  uint64_t watched = 0;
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
  Affine& form(Slot slot) { return forms[Affine::index_of(slot)]; }
  /// Brings the lanes of a register with an affine form up to date.
  void spread(Slot slot) {
    Affine& affine = form(slot);
    if (!affine.unspread) return;
    affine.unspread = false;
    const auto fill = [](auto* values, auto value, auto stride) {
      for (unsigned lane = 0; lane < kLanes; ++lane, value += stride) values[lane] = value;
    };
    if (affine.wide) return fill(lanes<uint64_t>(slot), affine.base, affine.stride);
    fill(lanes<uint32_t>(slot), static_cast<uint32_t>(affine.base),
         static_cast<uint32_t>(affine.stride));
  }

  /// All its threads have ended, or wait together at a barrier.
  bool is_at_rest() const {
    return groups.empty() || (groups.size() == 1 && groups[0].state == Group::AtBarrier);
  }

  /// Lets lanes go on at `pc`, together with any that already stand there.
  void resume(uint32_t pc, Mask resumed) {
    if (resumed == 0) return;
    for (Group& group : groups) {
      if (group.pc != pc || group.state == Group::AtBarrier) continue;
      group = {pc, group.lanes | resumed};
      return;
    }
    groups.push_back({pc, resumed});
  }

  /// Takes the first of the chosen groups out of the warp; it has no lanes if there is none.
  template <class Choice>
  Group take(Choice chosen) {
    const auto found = std::ranges::find_if(groups, chosen);
    if (found == groups.end()) return {};
    const Group group = *found;
    groups.erase(found);
    return group;
  }

  /// Makes the chosen groups, which are not ready, ready. Returns their lanes.
  template <class Choice>
  Mask release(Choice chosen) {
    if (groups.size() == 1 && chosen(groups[0])) {
      groups[0].state = Group::Ready;
      return groups[0].lanes;
    }
    Mask released = 0;
    for (Group group = take(chosen); group.lanes != 0; group = take(chosen)) {
      resume(group.pc, group.lanes);
      released |= group.lanes;
    }
    return released;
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
