#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/trace/profile.hpp"

/// The record of one run. Times are seconds since the program's start.
namespace warpmark::trace {

using Dim3 = std::array<uint32_t, 3>;
inline uint64_t volume(const Dim3& d) { return uint64_t{d[0]} * d[1] * d[2]; }

/// Where the host program stood when it made a call.
struct Stack {
  std::vector<uint64_t> addresses;  // in the executable, innermost first
  std::vector<SourceLine> lines;    // the submission's own, innermost first
};

enum class MemoryKind { Device, Pinned, Managed, Variable };

struct Allocation {
  uint64_t address = 0;
  uint64_t bytes = 0;
  MemoryKind kind = MemoryKind::Device;
  /// Nothing had freed it when the program ended.
  bool outlived = false;
  bool holds(uint64_t at) const { return at >= address && at - address < bytes; }
};

enum class CallKind {
  Allocate,
  Free,
  Upload,
  Download,
  DeviceCopy,
  Fill,
  Launch,
  Wait,
  ReadClock,
  RecordEvent,
  ReadEvents,  // the time between two events
  Other,
  HostFunction,
};

/// Why a call was refused, where a check needs more than CUDA's error code.
enum class Refusal { None, Overrun, WrongDirection, Configuration, NotReady, EarlierFault };

struct Call {
  CallKind kind = CallKind::Other;
  int stack = 0;
  /// On the host.
  double issued = 0;
  double returned = 0;
  /// On the device. A clock read or a recorded event has its time stamp in both.
  double start = 0;
  double end = 0;
  int error = 0;
  Refusal refusal = Refusal::None;
  /// Addresses; for ReadEvents, the indices of the calls that recorded the two events.
  uint64_t target = 0;
  uint64_t source = 0;
  /// For ReadClock, the clock's resolution in nanoseconds.
  uint64_t bytes = 0;
  /// For a launch: its index in Trace::launches, and if it ran, in Trace::profiles.
  int launch = -1;
  int profile = -1;
  /// For a download: how many of its bytes nothing had written.
  uint64_t unwritten_bytes = 0;
  /// For a transfer: the block from malloc or new that holds the host's side; 0 if none is known.
  uint64_t host_block = 0;
  uint64_t host_block_bytes = 0;
  /// For a copy: its rows do not follow each other, on one side or the other.
  bool has_gaps = false;

  /// Whether it copied between host and device.
  bool is_transfer() const {
    return error == 0 && (kind == CallKind::Upload || kind == CallKind::Download);
  }
};

/// Something that a kernel did wrong, once for each instruction that did it.
struct Fault {
  enum Kind {
    OutOfBounds,
    WildAddress,
    Misaligned,
    Trap,
    Assertion,
    StackOverflow,
    Deadlock,
    OverBudget,
    Endless,
    DataRace,
    /// Volatile accesses that are right only while a warp's threads run in step.
    LockStep,
    UninitializedRead,
    BarrierDivergence,
    InvalidFree,
    /// A shuffle's value from a lane that has none, or a mask without the caller.
    InvalidLane
  };
  /// How far apart the threads of a race are.
  enum Reach { Warp, Block, Grid };
  /// Beyond this, a launch stops looking at the two instructions of a race.
  static constexpr uint64_t kMostCounted = 100'000;

  Kind kind = OutOfBounds;
  SourceLine where;
  /// The first occurrence, in words.
  std::string detail;
  uint64_t count = 0;
  /// Whether it ended the kernel and left the device in error.
  bool fatal = false;
  /// The other access of a race, or where the other threads of a barrier went.
  SourceLine other;
  Reach reach = Warp;
  /// How to mend it, where more is known than its kind tells.
  std::string hint;
};

/// Something that the host code did wrong, once for each pair of places.
struct HostFault {
  enum Kind {
    /// Queued work uses the same bytes as other work or as the host, and nothing orders the two.
    Race,
    /// The same with the last bytes of a large blocking upload, which arrive after it returns.
    LateUpload,
    /// A clock is read while work that it may be timing is not done.
    EarlyClock,
    FailedCall,
    RefusedLaunch,
    /// A copy reaches past the end of a symbol or of the host's array.
    Overrun
  };

  Kind kind = Race;
  /// Indices into Trace::stacks. The other one is that of the earlier work, or -1.
  int stack = 0;
  int other_stack = -1;
  /// The first occurrence, in whole sentences.
  std::string message;
  std::string hint;
  uint64_t count = 0;
  /// How many of the trace's calls had been made before the first occurrence.
  uint64_t calls_before = 0;
};

enum class ElementType { None, Double, Float, Int32, Int64 };

/// What a launch does to each element of its array, shown by a replay on seeded data.
struct Effect {
  /// In place of a power: the element keeps what it held, or gets a value that is no power.
  static constexpr int kUntouched = -1;
  static constexpr int kRounded = -2;  // right but for a trip through single precision
  static constexpr int kOther = -3;
  /// Elements [begin, end) were multiplied by the factor `power` times.
  struct Run {
    uint64_t begin = 0;
    uint64_t end = 0;
    int power = 0;
    /// The first element, before and after.
    double before = 0;
    double after = 0;
  };
  /// None: the launch does not turn one array into another, or was not replayed.
  ElementType type = ElementType::None;
  int element_bytes = 0;
  /// Indices into Trace::allocations.
  int source = -1;
  int target = -1;
  std::vector<Run> runs;
  /// The runs stop before the array's end, because there were too many.
  bool scattered = false;
};

/// A kernel with its configuration and arguments; repeated launches share one.
struct Launch {
  std::string kernel;
  SourceLine where;
  /// The line of its busiest store to global memory.
  SourceLine store;
  Dim3 grid{};
  Dim3 block{};
  /// Equal for launches that differ in their pointer arguments at most.
  int shape = 0;
  /// Indices into Trace::allocations.
  std::vector<int> reads;
  std::vector<int> writes;
  std::vector<Fault> faults;
  /// A replay was asked for and left out, as there were too many different launches.
  bool replay_skipped = false;
  Effect effect;
};

struct Crash {
  int signal = 0;
  int stack = 0;
  uint64_t address = 0;
  bool on_device_memory = false;
};

struct Trace {
  int format = 1;
  std::vector<Call> calls;
  std::vector<Stack> stacks;
  std::vector<Allocation> allocations;
  std::vector<Launch> launches;
  std::vector<Profile> profiles;
  std::vector<HostFault> host_faults;
  Crash crash;
  /// Launches that took the time of an identical earlier one and computed nothing.
  uint64_t reused_launches = 0;
  /// Repeated launches, late in a long run, that have no entry in `calls`.
  uint64_t unrecorded_launches = 0;
  /// Why the virtual GPU ended the run, if it did: something it lacks, or a program without end.
  std::string unsupported;
  std::string endless;
  bool out_of_host_memory = false;
  /// The race analysis had to forget accesses, to stay within its memory.
  bool races_incomplete = false;

  /// The index of the allocation that holds the address, or -1.
  int allocation_at(uint64_t address) const;
  /// The innermost line of the submission on the call's stack.
  SourceLine line_of(const Call& call) const;
  /// The line at which `call` parts from `other`, so that a shared helper is not blamed.
  SourceLine line_apart_from(const Call& call, const Call& other) const;
};

std::string to_bytes(const Trace& trace);
/// Throws CannotRun for anything but a trace.
Trace trace_from(std::string_view bytes);

}  // namespace warpmark::trace
