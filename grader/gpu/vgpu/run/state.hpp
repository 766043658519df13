#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/kernel.hpp"
#include "gpu/vgpu/memory.hpp"
#include "gpu/vgpu/run/atomic_queue.hpp"
#include "gpu/vgpu/run/hotspots.hpp"
#include "gpu/vgpu/run/observer.hpp"
#include "gpu/vgpu/run/pattern.hpp"
#include "gpu/vgpu/run/samples.hpp"

/// A running launch has one Worker for each host thread, and a Worker runs Blocks of Warps.
namespace warpmark::vgpu {

struct Grid {
  const Kernel* kernel = nullptr;
  trace::Dim3 blocks{1, 1, 1};
  trace::Dim3 threads{1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  std::string parameters;
  /// A cooperative launch keeps its grid-wide barrier at this address; other launches have 0.
  uint64_t workspace = 0;
  uint64_t resident_blocks = 1;
  uint32_t sms = 1;
  /// Shared memory, local memory and registers hold this byte until they are written.
  std::byte fresh_byte{};
  trace::Dim3 cluster{1, 1, 1};
  /// The grid's threads may launch so many grids, whose parameters wait in a pool on hardware.
  uint64_t most_children = protocol::kUsualPendingLaunches;

  uint64_t cluster_size() const { return trace::volume(cluster); }
  uint32_t shared_bytes() const { return kernel->static_shared_bytes + dynamic_shared_bytes; }
  uint64_t warps_per_block() const { return (trace::volume(threads) + kLanes - 1) / kLanes; }
};

/// Limits the warp operations of a launch: in all, and since a block last ended. The second limit
/// is there to stop an endless kernel soon, so it counts slow operations many times.
struct Budget {
  uint64_t launch = UINT64_MAX;
  uint64_t block = UINT64_MAX;
};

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
  Extent updated;

  void include(AccessKind access, uint64_t begin, uint64_t end) {
    if (access != AccessKind::Store) read.include(begin, end);
    if (access != AccessKind::Load) written.include(begin, end);
    if (access == AccessKind::Atomic) updated.include(begin, end);
  }
  void include(const Footprint& other) {
    for (const auto extent : {&Footprint::read, &Footprint::written, &Footprint::updated})
      (this->*extent).include((other.*extent).begin, (other.*extent).end);
  }
};

struct OpCounts {
  /// During the run these two are differences from the previous operation's, so that straight-line
  /// code is counted only at its two ends. Afterwards they are the counts themselves.
  uint64_t executions = 0;
  uint64_t idle_lanes = 0;
  /// A split is a branch that sends a warp's lanes two ways.
  uint64_t splits = 0;
  uint64_t global_requests = 0;
  uint64_t sectors = 0;
  uint64_t ideal_sectors = 0;
  uint64_t cache_lines = 0;
  uint64_t cache_passes = 0;
  uint64_t shared_requests = 0;
  uint64_t shared_passes = 0;
  uint64_t bank_conflicts = 0;
  /// An atomic request adds the lanes beyond the first on its busiest address.
  uint64_t collisions = 0;
  /// Constant memory serves one address a pass.
  uint64_t constant_passes = 0;
  /// These requests went to the shared memory of another block.
  uint64_t remote_requests = 0;

  uint64_t lanes() const { return executions * kLanes - idle_lanes; }
  void add(const OpCounts& other);
};

using Mover = void (*)(Warp&, const Op&, const Request&);

/// A series is neighbouring warps whose requests have one pattern and lie `step` bytes apart.
struct Series {
  uint32_t first_thread = 0;
  uint32_t warps = 0;
  /// The address is that of the first warp's first active lane.
  uint64_t address = 0;
  int32_t step = 0;
  /// These sum the passes and conflicts of shared memory, or the sectors and lines of a region.
  uint32_t pieces = 0;
  uint32_t rest = 0;
};

/// A route caches how an operation's last request was served, since the next most likely has the
/// same pattern and lies in the same array.
struct Route {
  Pattern* pattern = nullptr;
  uint64_t pattern_id = 0;
  /// The lanes are 0 while there is no route.
  Mask lanes = 0;
  /// The request is within bounds if its first lane lies at most `room` bytes above `lowest`.
  uint64_t lowest = 0;
  uint64_t room = 0;
  /// This is the address of the first byte of the region, or of the block's shared memory.
  uint64_t origin = 0;
  /// The footprint is null for shared memory.
  Footprint* footprint = nullptr;
  Mover move = nullptr;
  /// An operation with fixed addresses repeats its last series.
  Series last;
};

struct alignas(64) OpState {
  Route route;
  OpCounts counts;
  /// A block's first warp has moved on by `step` bytes to this host address.
  uint64_t last_address = 0;
  uint64_t step = 0;
  /// Each bit stands for one of the worker's observers that sees the operation.
  Mask observers = 0;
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

struct KernelAborted {
  uint64_t block = 0;
};

/// This ends a worker whose results cannot be trusted, so that the launch is repeated in order.
struct GaveUp {};

/// A child is a launch, copy or fill that a kernel has queued.
struct Child {
  /// The grid has no kernel in a copy or fill.
  Grid grid;
  uint64_t target = 0;
  /// The source is the byte of a fill, or the address of a copy.
  uint64_t source = 0;
  uint64_t bytes = 0;
  bool fills = false;
  uint64_t stream = 0;
  uint64_t block = 0;
  uint32_t thread = 0;
  uint32_t op = 0;
  /// This says why the launch was refused, if it was.
  std::string refusal;
};

struct Worker {
  const Grid* grid = nullptr;
  Memory* memory = nullptr;
  std::vector<Observer*> observers;
  /// Each operation has a state, and one more marks the end.
  std::vector<OpState> states;
  std::map<int, Footprint> footprints;
  std::map<FaultKey, FaultRecord> faults;
  Samples samples;
  Hotspots hotspots;
  /// The counter rises whenever memory may have changed or a thread has ended.
  uint64_t progress = 0;
  uint64_t operations = 0;
  uint64_t slow_operations = 0;
  std::map<uint64_t, std::string> output;
  size_t output_bytes = 0;
  std::string error_output;
  uint64_t longest_warp = 0;
  uint64_t longest_sleep = 0;
  /// A small overrun reads and writes these bytes instead.
  std::array<std::byte, 32> void_bytes{};

  /// Other workers run the launch too, on trial, so any fault makes this one give up.
  bool is_on_trial = false;
  AtomicQueue* atomics = nullptr;
  uint64_t batch = 0;
  std::vector<DeferredAtomic> deferred;

  std::vector<Child> children;
  bool has_refused_child = false;
  /// A kernel's streams and events are numbered, and some of its streams wait for events.
  uint64_t handles = 0;
  bool has_event_waits = false;

  /// Returns whether atomics on global memory must go into `deferred`.
  bool defers_atomics() { return is_on_trial && !atomics->catch_up(batch, deferred); }
};

/// Each warpgroup has a barrier beyond those that PTX can name.
inline constexpr uint32_t kNamedBarriers = 16;
inline constexpr uint32_t kWarpgroupThreads = 128;
inline constexpr uint32_t kBarriers =
    kNamedBarriers + protocol::kMostThreadsPerBlock / kWarpgroupThreads;
inline constexpr uint32_t kClusterBarrier = kBarriers;

struct Barrier {
  uint32_t arrived = 0;
  /// A count of 0 stands for every thread that has not exited.
  uint32_t expected = 0;
  uint32_t votes = 0;
  /// Reductions read these totals from the last time that the barrier opened.
  uint32_t last_arrived = 0;
  uint32_t last_votes = 0;
  const Op* first_op = nullptr;
  uint32_t first_thread = 0;
};

/// These lanes of a warp have skipped a barrier since the last one opened.
struct Bypassers {
  const Bypass* bypass = nullptr;
  uint32_t branch = 0;
  uint32_t first_thread = 0;
  Mask lanes = 0;
};

struct Cluster;

struct Block {
  uint64_t number = 0;
  /// The index is unique among a worker's resident blocks; observers keep their state by it.
  size_t resident_index = 0;
  bool is_sampled = false;
  /// The block's barrier has opened, and the warp that came last must not be the first to go on.
  bool starts_round_anew = false;
  /// These observers have no more use for the accesses to the block's shared memory.
  Mask done_with_shared = 0;
  Cluster* cluster = nullptr;
  uint32_t rank = 0;
  trace::Dim3 index{};
  std::vector<std::byte> shared;
  std::vector<Warp> warps;
  struct alignas(kFrameLineBytes) CacheLine {
    std::array<std::byte, kFrameLineBytes> bytes;
  };
  /// The common frame comes first, and then the frame of each warp.
  std::vector<CacheLine> frames;
  uint32_t live_threads = 0;
  std::array<Barrier, kBarriers> barriers{};
  /// Each bit stands for a barrier at which threads have arrived.
  Mask busy_barriers = 0;
  std::vector<Bypassers> bypassers;

  bool holds(const std::byte* place) const {
    return uintptr_t(place) - uintptr_t(shared.data()) < shared.size();
  }
};

/// A cluster's blocks start together, and keep their memory until all have ended. In a launch that
/// asks for no clusters, each block is one.
struct Cluster {
  uint64_t number = 0;
  std::vector<Block> blocks;
  uint32_t arrived = 0;

  uint32_t live_threads() const {
    uint32_t threads = 0;
    for (const Block& block : blocks) threads += block.live_threads;
    return threads;
  }
};

/// After kTimeSlice operations a warp yields to its other lanes, and then to other blocks. An
/// operation that polls counts as kPollCost operations.
inline constexpr uint64_t kTimeSlice = 1 << 16;
inline constexpr uint64_t kPollCost = kTimeSlice / 64;

/// A group is the lanes of a warp that stand at the same operation.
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
  /// A recursive call saves the outer call's registers here.
  std::vector<uint64_t> saved;
};

struct Warp {
  /// These are the warp's own frame and the block's common one.
  std::array<std::byte*, 2> frames{};
  /// The frames of a block's warps lie so many bytes apart.
  uint32_t frame_stride = 0;
  /// A handler that takes gangs runs so many warps: this one and its next neighbours.
  uint32_t gang_size = 1;
  Worker* worker = nullptr;
  const Op* ops = nullptr;
  OpState* states = nullptr;
  Block* block = nullptr;
  uint32_t first_thread = 0;
  Mask alive = 0;
  /// These lanes have arrived at the cluster's barrier, which has not opened since.
  Mask at_cluster_barrier = 0;
  uint64_t executed = 0;
  /// The unit is nanoseconds.
  uint64_t slept = 0;
  /// The warp yields once `executed` reaches this; polling lowers it.
  uint64_t slice_end = 0;
  /// Observers see each step of the code that has one of these bits in ValueFlow::watches.
  uint64_t watched = 0;
  std::vector<Group> groups;
  std::array<std::vector<std::byte>, kLanes> local;
  std::array<std::vector<Activation>, kLanes> calls;
  /// A warpgroup's products read shared memory until they are waited for. An entry without an
  /// operation ends a batch.
  struct PendingProduct {
    const Op* op = nullptr;
    std::array<uint64_t, 2> descriptors{};
  };
  std::vector<PendingProduct> pending_products;
  /// The calls of a kernel to the CUDA runtime leave their last errors here.
  std::array<uint16_t, kLanes> last_errors{};

  template <class T>
  T* lanes(Slot slot) const {
    return reinterpret_cast<T*>(frames[slot & kCommonSlot] + (slot & ~kCommonSlot));
  }
  /// The next warp has its lanes of the slot so many bytes further on.
  size_t stride_of(Slot slot) const { return (slot & kCommonSlot) != 0 ? 0 : frame_stride; }
  Mask& predicate(Slot slot) const { return *lanes<Mask>(slot); }
  void set_predicate(Slot slot, Mask value, Mask active) const {
    predicate(slot) = (predicate(slot) & ~active) | (value & active);
  }

  bool is_at_rest() const {
    return groups.empty() || (groups.size() == 1 && groups[0].state == Group::AtBarrier);
  }

  void resume(uint32_t pc, Mask resumed) {
    if (resumed == 0) return;
    for (Group& group : groups) {
      if (group.pc != pc || group.state == Group::AtBarrier) continue;
      group = {pc, group.lanes | resumed};
      return;
    }
    groups.push_back({pc, resumed});
  }

  template <class Choice>
  Group take(Choice chosen) {
    const auto found = std::ranges::find_if(groups, chosen);
    if (found == groups.end()) return {};
    const Group group = *found;
    groups.erase(found);
    return group;
  }

  /// Makes the chosen groups ready, and returns their lanes. None of them may be ready already.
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

/// A cursor goes from warp to warp of a gang, and points to the lanes of one slot.
template <class T>
class Cursor {
 public:
  Cursor() = default;
  Cursor(const Warp& first, Slot slot)
      : place_(first.lanes<std::byte>(slot)), stride_(first.stride_of(slot)) {}

  T* get(size_t warps_ahead = 0) const {
    return reinterpret_cast<T*>(place_ + warps_ahead * stride_);
  }
  void advance() { place_ += stride_; }

 private:
  std::byte* place_ = nullptr;
  size_t stride_ = 0;
};

/// Calls `visit(warp, request)` for each warp of a request, with that warp's share of it.
template <class Visit>
void for_each_warp(Warp& first, const Request& request, Visit visit) {
  Request share = request;
  share.warps = 1;
  for (Warp& warp : std::span(&first, request.warps)) {
    visit(warp, share);
    share.offset += request.step;
    share.data += request.step;
  }
}

inline trace::Dim3 coordinates(uint64_t number, const trace::Dim3& box) {
  if (number < box[0]) return {static_cast<uint32_t>(number), 0, 0};
  return {static_cast<uint32_t>(number % box[0]), static_cast<uint32_t>(number / box[0] % box[1]),
          static_cast<uint32_t>(number / box[0] / box[1])};
}

}  // namespace warpmark::vgpu
