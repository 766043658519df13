#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gpu/protocol/protocol.hpp"
#include "gpu/ptx/module.hpp"
#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/lanes.hpp"

/// A kernel and the functions it calls, decoded into one array of operations.
namespace warpmark::vgpu {

struct Warp;
struct Op;
struct ValueFlow;

using Handler = void (*)(Warp&, const Op&, Mask);

/// Where each state space lies among generic addresses.
inline constexpr uint64_t kWindowBytes = uint64_t{1} << 32;
inline constexpr uint64_t kSharedWindow = 0x1000'0000'0000;
inline constexpr uint64_t kLocalWindow = 0x1100'0000'0000;
inline constexpr uint64_t kParamWindow = 0x1200'0000'0000;
inline constexpr uint64_t kFunctionWindow = 0x1300'0000'0000;

/// How fast the clocks of a kernel run.
inline constexpr int64_t kNanosecondsPerOperation = 2;

/// Operations that the scheduler carries out, since they decide what runs next.
enum class Control : uint8_t { None, Branch, Call, Return, Exit, Barrier, Arrive, Collective };

enum class AccessKind : uint8_t { Load, Store, Atomic };

struct Op {
  Handler run = nullptr;
  /// The result, then the arguments; a memory access has its address first, then its data.
  std::array<Slot, 6> slots{};
  Slot guard = kTrueSlot;
  Mask guard_flip = 0;
  /// An address offset, a branch target, a call site or a mode.
  int64_t immediate = 0;
  uint32_t index = 0;
  Control control = Control::None;
  ptx::Space space = ptx::Space::Generic;
  AccessKind access = AccessKind::Load;
  /// What one lane moves, and in how many registers.
  uint8_t bytes = 0;
  uint8_t elements = 1;
  bool narrow_address = false;
  /// The address is in a register with an affine form.
  bool affine_address = false;
  /// It reads what another thread may be about to change, so its thread may be waiting.
  bool polls = false;
  /// A branch that has an entry in Kernel::bypasses.
  bool may_bypass_barrier = false;
};

/// The slot of a Collective that names the lanes it waits for.
inline constexpr size_t kMembersSlot = 5;

/// The immediate of a Barrier that all threads must reach at the same place.
inline constexpr int64_t kAlignedBarrier = 1;

/// The unit that an operation keeps busy. Free ones exist in PTX only, or only here.
enum class Unit : uint8_t { Free, Integer, Single, Double, Special, Memory, Shuffle, Control };

/// How an access declares that other threads use the same memory.
enum class Sharing : uint8_t { Plain, Volatile, BlockAtomic, Atomic };

/// What the analyses need to tell an idiom from a mistake.
struct AccessNotes {
  enum Update : uint8_t { Other, CompareAndSwap, Monotone };
  enum Arithmetic : uint8_t { NoArithmetic, IntegerSum, RealSum, Extreme };
  /// The store of an asynchronous copy, and the accesses to an mbarrier that take over the thread's
  /// copies and that wait for them.
  enum Async : uint8_t { Synchronous, Copies, HandsOver, Awaits };

  Sharing sharing = Sharing::Plain;
  Update update = Other;
  /// One bit for each element whose old value matters.
  uint8_t used_elements = 0;
  /// What it reads leads to a comparison.
  bool decides = false;
  /// What it reads is only stored elsewhere.
  bool only_copies = false;
  /// It is part of CUB, Thrust or cooperative groups.
  bool in_library = false;
  /// Of an atomic.
  Arithmetic arithmetic = NoArithmetic;
  bool uses_result = false;
  bool acquires = false;
  Async async = Synchronous;
};

/// What one execution of an operation by a warp costs on hardware.
struct Cost {
  Unit unit = Unit::Free;
  /// Machine instructions, in all and on that unit.
  float instructions = 0;
  float on_unit = 0;
  /// What it adds to the time of a warp that runs alone: cycles, and trips to global memory.
  float cycles = 0;
  float round_trips = 0;
  /// Floating-point operations of one lane.
  float flops = 0;
  /// A factor on a shared-memory request's passes; below 1 where neighbouring loads are merged.
  float shared_share = 1;
  /// An atomic whose lanes are combined within the warp when they have one address.
  bool combines_lanes = false;
};

/// What the interpreter does not need to know about an operation.
struct OpNotes {
  /// In a function of the toolkit's: its caller's line if that is always the same, and else none.
  trace::SourceLine where;
  /// Equal for the copies that the compiler makes of one place in the source.
  size_t site = 0;

  Unit unit = Unit::Free;
  Cost cost;
  AccessNotes access;
  const char* library = nullptr;
};

/// Each shared or local array gets addresses far from any other's, so that an overrun into its
/// neighbour shows: its real offset plus a tag.
struct alignas(64) OnChipArray {
  static constexpr unsigned kTagShift = 22;
  static constexpr size_t kMost = (size_t{1} << (32 - kTagShift)) - 2;

  static constexpr uint64_t tag(size_t index) { return uint64_t{index + 1} << kTagShift; }
  /// Beyond any array for an address without a tag.
  static constexpr size_t index_at(uint64_t address) {
    return ((address + (uint64_t{1} << (kTagShift - 1))) >> kTagShift) - 1;
  }

  std::string name;
  uint32_t offset = 0;
  uint32_t bytes = 0;
  /// For a local array, the address of the function in whose frame it lies.
  uint64_t function = 0;
  /// It is the system's, and needs no write before it is read.
  bool is_reserved = false;
};

/// The shared array whose size each launch gives.
inline constexpr size_t kDynamicArray = 0;

/// A way from a branch that leaves out barriers, and then joins the way that has them.
struct Bypass {
  bool when_taken = false;
  /// Barriers, and calls that may lead to one.
  std::vector<uint32_t> barriers;
};

struct FrameSpan {
  uint32_t offset = 0;
  uint32_t bytes = 0;
};

struct Register {
  Slot slot = 0;
  /// 4 or 8 a lane; 0 for a predicate.
  unsigned width = 0;
};

struct DeviceFunction {
  uint64_t address = 0;
  uint32_t entry = 0;
  /// Its local variables and parameters, in each thread's local memory.
  uint32_t frame_bytes = 0;
  std::vector<FrameSpan> parameters;
  std::vector<FrameSpan> results;
  std::vector<Register> registers;
};

struct CallSite {
  std::vector<FrameSpan> arguments;
  std::vector<FrameSpan> results;
  uint32_t caller_frame_bytes = 0;
  /// 0 for a call through a pointer.
  uint64_t callee = 0;
};

struct Constant {
  Register place;
  uint64_t bits = 0;
};

/// A special register that is filled in when a warp starts.
struct Special {
  void (*fill)(const Warp&, uint32_t* lanes) = nullptr;
  Slot slot = 0;
};

struct Kernel {
  /// The plain function name.
  std::string name;
  trace::SourceLine where;
  std::vector<Op> ops;
  std::vector<OpNotes> notes;
  /// The kernel itself is the last.
  std::vector<DeviceFunction> functions;
  std::vector<CallSite> call_sites;
  std::vector<Constant> constants;
  std::vector<Special> specials;
  std::vector<OnChipArray> shared_arrays;
  std::vector<OnChipArray> local_arrays;
  std::map<uint32_t, Bypass> bypasses;
  Slot frame_pointer = 0;
  uint32_t register_bytes = kFirstFreeSlot;
  /// A thread's registers on hardware.
  uint32_t registers = protocol::kAssumedRegisters;
  uint32_t static_shared_bytes = 0;
  std::vector<protocol::Parameter> parameters;
  uint32_t parameter_bytes = 0;
  uint64_t max_threads = protocol::kMostThreadsPerBlock;
  /// It has atomics, fences or volatile accesses, so its threads may wait for each other.
  bool threads_communicate = false;
  bool blocks_communicate = false;
  bool has_fences = false;
  bool has_block_fences = false;
  bool has_async_copies = false;
  /// What each parameter is declared to point to, as far as that is known; else it has no bytes.
  std::vector<ptx::Type> pointees;
  /// Registers that some way through the kernel reads before it writes them.
  std::vector<Register> unset_registers;
  /// Null if nothing in the kernel can give an undefined value.
  std::shared_ptr<const ValueFlow> values;
};

}  // namespace warpmark::vgpu
