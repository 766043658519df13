#pragma once

#include <any>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gpu/protocol/protocol.hpp"
#include "gpu/ptx/module.hpp"
#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/lanes.hpp"

namespace warpmark::vgpu {

struct Warp;
struct Op;
struct Movers;
struct ValueFlow;

using Handler = void (*)(Warp&, const Op&, Mask);

inline constexpr uint64_t kWindowBytes = uint64_t{1} << 32;
inline constexpr uint64_t kSharedWindow = 0x1000'0000'0000;
inline constexpr uint64_t kLocalWindow = 0x1100'0000'0000;
inline constexpr uint64_t kParamWindow = 0x1200'0000'0000;
inline constexpr uint64_t kFunctionWindow = 0x1300'0000'0000;

inline constexpr int64_t kNanosecondsPerOperation = 2;

/// The scheduler carries out control operations, since they decide what runs next.
enum class Control : uint8_t { None, Branch, Call, Return, Exit, Barrier, Arrive, Collective };

/// A value that varies only by block or only by thread index is hoisted: it is computed before the
/// warps start, and kept for as long as it holds. The two causes combine as bits.
enum Varies : uint8_t { Never, ByBlock, ByThread, Always };

enum class AccessKind : uint8_t { Load, Store, Atomic };

struct Op {
  Handler run = nullptr;
  /// The result comes first, then the arguments; a memory access has its address, then its data.
  std::array<Slot, 6> slots{};
  Slot guard = kTrueSlot;
  Mask guard_flip = 0;
  /// The immediate is an address offset, a branch target, a call site, a detail or a mode.
  int64_t immediate = 0;
  uint32_t index = 0;
  /// The next operation that has anything to do lies so far ahead.
  uint32_t span = 1;
  Control control = Control::None;
  ptx::Space space = ptx::Space::Generic;
  AccessKind access = AccessKind::Load;
  /// One lane moves `bytes` in all, to or from `elements` registers.
  uint8_t bytes = 0;
  uint8_t elements = 1;
  bool narrow_address = false;
  /// Each thread has the same address here in every block, and each time.
  bool has_fixed_address = false;
  /// The operation tests a value that another thread may change, so its thread may be spinning.
  bool polls = false;
  bool may_bypass_barrier = false;
  /// The operation has neither a guard nor control.
  bool is_straight = false;
  /// The branch goes forward, over no other control operation.
  bool skips_plain_code = false;
  /// The handler runs the warp's whole gang.
  bool takes_gangs = false;
  /// The operation is __syncthreads(): barrier 0, for all threads, with no vote.
  bool syncs_block = false;
};

/// This slot of a Collective holds the mask of the lanes that it waits for.
inline constexpr size_t kMembersSlot = 5;

/// A Barrier with this immediate must be reached by all threads at the same place.
inline constexpr int64_t kAlignedBarrier = 1;
/// An Arrive or a Barrier with this immediate is one of the two halves of the cluster's barrier.
inline constexpr int64_t kOfCluster = 2;
/// A Barrier with this immediate holds the four warps of a warpgroup.
inline constexpr int64_t kOfWarpgroup = 3;

/// Free operations have no machine instruction: they exist only in PTX or in this interpreter.
enum class Unit : uint8_t {
  Free,
  Integer,
  Single,
  Double,
  Special,
  Tensor,
  Memory,
  Shuffle,
  Control
};

enum class Sharing : uint8_t { Plain, Volatile, BlockAtomic, Atomic };

/// The analyses use these facts to tell an idiom from a mistake.
struct AccessNotes {
  enum Update : uint8_t { Other, CompareAndSwap, Monotone };
  enum Arithmetic : uint8_t { NoArithmetic, IntegerSum, RealSum, Extreme };
  /// Copies marks an asynchronous copy's store. HandsOver and Awaits mark the mbarrier accesses
  /// that take over a thread's copies and that wait for them, and Arrives any other update.
  enum Async : uint8_t { Synchronous, Copies, HandsOver, Awaits, Arrives };

  Sharing sharing = Sharing::Plain;
  Update update = Other;
  /// Each element whose old value matters has its bit set.
  uint8_t used_elements = 0;
  /// The value read leads to a comparison.
  bool decides = false;
  /// The value read is only stored elsewhere.
  bool only_copies = false;
  /// The access is part of CUB, Thrust or cooperative groups.
  bool in_library = false;
  Arithmetic arithmetic = NoArithmetic;
  bool uses_result = false;
  bool acquires = false;
  /// Between the barriers around it, shared memory has only loads, or only atomics.
  bool is_undisturbed = false;
  /// The texture unit makes the access.
  bool is_texel = false;
  /// The access moves words that need not be the elements of the program's array.
  bool is_untyped = false;
  Async async = Synchronous;
};

/// A Cost is what one execution of an operation by one warp takes on hardware.
struct Cost {
  static constexpr uint32_t kNoOp = UINT32_MAX;
  /// Lanes of an atomic that have one address take turns, are combined, or try again and again.
  enum Collisions : uint8_t { TakeTurns, Combine, Retry };

  Unit unit = Unit::Free;
  float instructions = 0;
  /// For Integer these are cycles of the pipe that does logic and comparisons.
  float on_unit = 0;
  /// A warp that runs alone is delayed by these cycles, if all its loads hit in L1.
  float cycles = 0;
  /// Flops are counted per lane.
  float flops = 0;
  /// This scales a request's passes; it is below 1 where loads are merged.
  float share_of_passes = 1;
  /// Loads that are under way together make one trip to memory, and name the first of them.
  uint32_t trip = kNoOp;
  /// So many executions make one trip, since the assembler unrolls their loop.
  float executions_of_trip = 1;
  /// The warp waits for the load, and has no other work meanwhile.
  bool is_awaited = false;
  /// A predicated operation is issued whenever the branch round it would have been.
  uint32_t issued_with = kNoOp;
  /// The assembler computes the value once, outside any loop.
  bool is_hoisted = false;
  Collisions collisions = TakeTurns;
};

struct OpNotes {
  /// A toolkit function gets its caller's line if that is always the same, and otherwise none.
  trace::SourceLine where;
  /// The compiler's copies of one place in the source have the same site.
  size_t site = 0;

  Unit unit = Unit::Free;
  Cost cost;
  AccessNotes access;
  const char* library = nullptr;
  const Movers* movers = nullptr;
};

/// The address of a shared or local array is its real offset plus a tag. The tag puts arrays far
/// apart, so that an overrun into a neighbour is detected.
struct alignas(64) OnChipArray {
  static constexpr unsigned kTagShift = 22;
  static constexpr size_t kMost = (size_t{1} << (32 - kTagShift)) - 2;

  static constexpr uint64_t tag(size_t index) { return uint64_t{index + 1} << kTagShift; }
  /// Returns an index beyond any array if the address has no tag.
  static constexpr size_t index_at(uint64_t address) {
    return ((address + (uint64_t{1} << (kTagShift - 1))) >> kTagShift) - 1;
  }

  std::string name;
  uint32_t offset = 0;
  uint32_t bytes = 0;
  /// A local array lies in the frame of the function with this address.
  uint64_t function = 0;
  /// A reserved array belongs to the system, and may be read before it is written.
  bool is_reserved = false;
};

inline constexpr size_t kDynamicArray = 0;

/// A bypass is a path from a branch that skips barriers, and then rejoins the path that has them.
struct Bypass {
  bool when_taken = false;
  /// These index the skipped barriers, and the skipped calls, which may lead to one.
  std::vector<uint32_t> barriers;
};

struct FrameSpan {
  uint32_t offset = 0;
  uint32_t bytes = 0;
};

struct Register {
  Slot slot = 0;
  /// The width is 4 or 8 bytes a lane, or 0 for a predicate.
  unsigned width = 0;
};

struct DeviceFunction {
  uint64_t address = 0;
  uint32_t entry = 0;
  uint32_t frame_bytes = 0;
  std::vector<FrameSpan> parameters;
  std::vector<FrameSpan> results;
  std::vector<Register> registers;
};

struct CallSite {
  std::vector<FrameSpan> arguments;
  std::vector<FrameSpan> results;
  uint32_t caller_frame_bytes = 0;
  /// A function of the CUDA runtime may return a pointer to this part of the caller's frame.
  FrameSpan scratch;
  /// The callee is 0 for a call through a pointer.
  uint64_t callee = 0;
};

struct Constant {
  Register place;
  uint64_t bits = 0;
};

struct Kernel {
  std::string name;
  trace::SourceLine where;
  std::vector<Op> ops;
  std::vector<OpNotes> notes;
  /// The kernel itself is the last function.
  std::vector<DeviceFunction> functions;
  std::vector<CallSite> call_sites;
  /// A detail holds what does not fit into an operation, such as the fragments of a product.
  std::vector<std::any> details;
  std::vector<Constant> constants;
  /// These fill the special registers and compute the hoisted values, by what they vary with.
  std::array<std::vector<Op>, Always> prologues;
  /// Each variable in constant memory is an allocation of its own.
  std::vector<uint64_t> constant_addresses;
  std::vector<OnChipArray> shared_arrays;
  std::vector<OnChipArray> local_arrays;
  std::map<uint32_t, Bypass> bypasses;
  Slot frame_pointer = 0;
  uint32_t register_bytes = kFirstFreeSlot;
  uint32_t common_bytes = 0;
  /// A thread needs this many registers on hardware.
  uint32_t registers = protocol::kAssumedRegisters;
  /// The assembler reported these bytes of stores and loads for registers that did not fit.
  uint32_t spilled_bytes = 0;
  uint32_t static_shared_bytes = 0;
  std::vector<protocol::Parameter> parameters;
  uint32_t parameter_bytes = 0;
  uint64_t max_threads = protocol::kMostThreadsPerBlock;
  /// This is the shape that __cluster_dims__ asks for, or zeros.
  trace::Dim3 cluster{};
  /// Threads may wait for each other, through atomics, fences or volatile accesses.
  bool threads_communicate = false;
  bool blocks_communicate = false;
  /// Warps that print, call functions or wait for each other take their turns one by one.
  bool forms_gangs = false;
  /// The result of an atomic shows a warp which others came before it.
  bool sees_warp_order = false;
  /// The kernel may update global memory by atomics whose results it ignores.
  bool accumulates = false;
  bool launches_children = false;
  bool has_fences = false;
  bool has_block_fences = false;
  bool has_async_copies = false;
  /// Each parameter is declared to point to this type; an unknown type has 0 bytes.
  std::vector<ptx::Type> pointees;
  std::vector<Register> unset_registers;
  /// The pointer is null if nothing in the kernel can give an undefined value.
  std::shared_ptr<const ValueFlow> values;
  /// Returns the kernel with that address in the same image, or null.
  std::function<const Kernel*(uint64_t)> find_child;

  template <class Detail>
  const Detail& detail_of(const Op& op) const {
    return *std::any_cast<Detail>(&details[op.immediate]);
  }
};

}  // namespace warpmark::vgpu
