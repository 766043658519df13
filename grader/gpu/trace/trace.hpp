#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/trace/profile.hpp"

/// A trace records one run. Times are seconds since the program's start.
namespace warpmark::trace {

using Dim3 = std::array<uint32_t, 3>;
inline uint64_t volume(const Dim3& d) { return uint64_t{d[0]} * d[1] * d[2]; }

struct Stack {
  std::vector<uint64_t> addresses;  // in the executable, innermost first
  std::vector<SourceLine> lines;    // the submission's own, innermost first
};

enum class MemoryKind { Device, Pinned, Managed, Variable };

struct Allocation {
  uint64_t address = 0;
  uint64_t bytes = 0;
  MemoryKind kind = MemoryKind::Device;
  /// The allocation was still live when the program ended.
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

/// Says why a call was refused, where a check needs more than CUDA's error code.
enum class Refusal { None, Overrun, WrongDirection, Configuration, NotReady, EarlierFault };

struct Call {
  CallKind kind = CallKind::Other;
  int stack = 0;
  double issued = 0;
  double returned = 0;
  /// These are device times. A clock read or a recorded event has its time stamp in both.
  double start = 0;
  double end = 0;
  int error = 0;
  Refusal refusal = Refusal::None;
  /// These are addresses, or for ReadEvents the indices of the calls that recorded the events.
  uint64_t target = 0;
  uint64_t source = 0;
  /// ReadClock stores the clock's resolution here, in nanoseconds.
  uint64_t bytes = 0;
  /// A launch has an index into Trace::launches, and into Trace::profiles if it ran.
  int launch = -1;
  int profile = -1;
  uint64_t unwritten_bytes = 0;
  /// A transfer's host side lies in this block from malloc or new; 0 means unknown.
  uint64_t host_block = 0;
  uint64_t host_block_bytes = 0;
  /// The copy's rows are not contiguous on at least one side.
  bool has_gaps = false;

  bool is_transfer() const {
    return error == 0 && (kind == CallKind::Upload || kind == CallKind::Download);
  }
};

/// A kernel error is recorded once for each instruction that caused it.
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
    /// Volatile accesses are correct only while a warp's threads run in lockstep.
    LockStep,
    UninitializedRead,
    BarrierDivergence,
    InvalidFree,
    /// A shuffle reads from a lane that has no value, or a mask omits the caller.
    InvalidLane
  };
  enum Reach { Warp, Block, Grid };
  /// A launch stops checking a racing pair of instructions after this many occurrences.
  static constexpr uint64_t kMostCounted = 100'000;

  Kind kind = OutOfBounds;
  SourceLine where;
  /// The text describes the first occurrence.
  std::string detail;
  uint64_t count = 0;
  /// A fatal fault ended the kernel and left the device in error.
  bool fatal = false;
  /// This is the other access of a race, or where the other threads of a barrier went.
  SourceLine other;
  Reach reach = Warp;
  std::string hint;
};

/// A host error is recorded once for each pair of call sites.
struct HostFault {
  enum Kind {
    /// Queued work uses the same bytes as other work or as the host, and nothing orders the two.
    Race,
    /// The race is with the last bytes of a large blocking upload, which arrive after it returns.
    LateUpload,
    /// A clock is read while work that it may be timing is not done.
    EarlyClock,
    FailedCall,
    RefusedLaunch,
    /// A copy reaches past the end of a symbol or of the host's array.
    Overrun
  };

  Kind kind = Race;
  /// Both index Trace::stacks. `other_stack` belongs to the earlier work, or is -1.
  int stack = 0;
  int other_stack = -1;
  /// The message describes the first occurrence in whole sentences.
  std::string message;
  std::string hint;
  uint64_t count = 0;
  uint64_t calls_before = 0;
};

enum class ElementType { None, Double, Float, Int32, Int64 };

/// Describes what a launch does to each array element, as found by a replay on seeded data.
struct Effect {
  /// These replace `power` if the element is unchanged or its new value fits no power.
  static constexpr int kUntouched = -1;
  static constexpr int kRounded = -2;  // correct, but rounded to single precision
  static constexpr int kOther = -3;
  /// Elements [begin, end) were multiplied by the factor `power` times.
  struct Run {
    uint64_t begin = 0;
    uint64_t end = 0;
    int power = 0;
    /// Both values belong to the run's first element.
    double before = 0;
    double after = 0;
  };
  /// None means that the launch does not map one array to another, or was not replayed.
  ElementType type = ElementType::None;
  int element_bytes = 0;
  /// Both index Trace::allocations.
  int source = -1;
  int target = -1;
  std::vector<Run> runs;
  /// The runs stop before the array's end, because there were too many.
  bool scattered = false;
};

/// Repeated launches with the same kernel, configuration and arguments share one Launch.
struct Launch {
  std::string kernel;
  SourceLine where;
  /// This is the line of the kernel's busiest store to global memory.
  SourceLine store;
  Dim3 grid{};
  Dim3 block{};
  /// Launches that differ only in their pointer arguments have the same shape.
  int shape = 0;
  /// Both lists index Trace::allocations.
  std::vector<int> reads;
  std::vector<int> writes;
  std::vector<Fault> faults;
  /// A requested replay was skipped, for example because there were too many distinct launches.
  bool replay_skipped = false;
  Effect effect;
};

struct Crash {
  int signal = 0;
  int stack = 0;
  uint64_t address = 0;
  bool on_device_memory = false;
};

/// A harness marks a Section around the work to be timed. The device is idle at both of its ends.
struct Section {
  double start = 0;
  double end = 0;
  /// The section holds the calls [first_call, end_call).
  uint64_t first_call = 0;
  uint64_t end_call = 0;
  /// This is real CPU time outside CUDA's calls, and 0 without Settings::measures_host.
  double host_seconds = 0;
};

/// A program names a stretch of its run through NVTX. The times are the host's.
struct Range {
  std::string name;
  /// So many ranges were open when this one began.
  uint64_t depth = 0;
  double start = 0;
  double end = 0;
  /// The range holds the calls [first_call, end_call).
  uint64_t first_call = 0;
  uint64_t end_call = 0;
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
  std::vector<Section> sections;
  std::vector<Range> ranges;
  /// This is Section::host_seconds for the whole run.
  double host_seconds = 0;
  /// These launches took the time of an identical earlier one and computed nothing.
  uint64_t reused_launches = 0;
  /// These repeated launches, late in a long run, have no entry in `calls`.
  uint64_t unrecorded_launches = 0;
  /// These say why the virtual GPU ended the run, and are empty if it did not.
  std::string unsupported;
  std::string endless;
  bool out_of_host_memory = false;
  bool races_incomplete = false;

  /// Returns the index of the allocation that holds the address, or -1.
  int allocation_at(uint64_t address) const;
  SourceLine line_of(const Call& call) const;
  /// Returns the line at which the two stacks diverge, so that a shared helper is not blamed.
  SourceLine line_apart_from(const Call& call, const Call& other) const;
};

std::string to_bytes(const Trace& trace);
/// Throws CannotRun if the bytes are not a trace in CBOR.
Trace trace_from(std::string_view bytes);

}  // namespace warpmark::trace
