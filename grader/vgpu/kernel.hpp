#pragma once

#include <array>
#include <string>
#include <vector>

#include "ptx/module.hpp"
#include "trace/trace.hpp"
#include "vgpu/lanes.hpp"
#include "wire/protocol.hpp"

/// A kernel and the functions it calls, decoded into one array of operations.
namespace warpmark::vgpu {

struct Warp;
struct Op;

using Handler = void (*)(Warp&, const Op&, Mask);

/// Where each state space lies among generic addresses.
inline constexpr uint64_t kWindowBytes = uint64_t{1} << 32;
inline constexpr uint64_t kSharedWindow = 0x1000'0000'0000;
inline constexpr uint64_t kLocalWindow = 0x1100'0000'0000;
inline constexpr uint64_t kParamWindow = 0x1200'0000'0000;
inline constexpr uint64_t kFunctionWindow = 0x1300'0000'0000;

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
  /// What one lane moves.
  uint8_t bytes = 0;
  bool narrow_address = false;
};

/// The slot of a Collective that names the lanes it waits for.
inline constexpr size_t kMembersSlot = 5;

/// The unit that an operation keeps busy. Free ones exist in PTX only, or only here.
enum class Unit : uint8_t { Free, Integer, Single, Double, Special, Memory };

/// What the interpreter does not need to know about an operation.
struct OpNotes {
  trace::SourceLine where;
  Unit unit = Unit::Free;
  /// It is the first to need a value from the loads before it: one round trip to memory.
  bool waits_for_memory = false;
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
  Slot frame_pointer = 0;
  uint32_t register_bytes = kFirstFreeSlot;
  /// A thread's registers on hardware.
  uint32_t registers = wire::kAssumedRegisters;
  uint32_t static_shared_bytes = 0;
  std::vector<wire::Parameter> parameters;
  uint32_t parameter_bytes = 0;
  uint64_t max_threads = wire::kMostThreadsPerBlock;
  /// It has atomics, fences or volatile accesses, so its threads may wait for each other.
  bool threads_communicate = false;
  bool blocks_communicate = false;
};

}  // namespace warpmark::vgpu
