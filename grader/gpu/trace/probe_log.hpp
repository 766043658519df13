#pragma once

#include <array>
#include <cstdint>

#include "gpu/trace/settings.hpp"

/// What the probe in a program on a real GPU writes down. The log is shared memory, so that it
/// outlives a crash. Times are nanoseconds of CLOCK_MONOTONIC.
namespace warpmark::trace {

inline constexpr int kProbeLogDescriptor = 202;
inline constexpr uint64_t kProbeLogBytes = uint64_t{512} << 20;

/// The driver gives a freed address out again, so the log has addresses of its own for allocations.
inline constexpr uint64_t kLoggedBase = uint64_t{1} << 60;
inline constexpr int kLoggedOffsetBits = 40;
constexpr uint64_t logged_address(uint64_t allocation) {
  return kLoggedBase + (allocation << kLoggedOffsetBits);
}
/// -1 for any other address.
constexpr int64_t logged_allocation(uint64_t address) {
  return address < kLoggedBase ? -1
                               : static_cast<int64_t>((address - kLoggedBase) >> kLoggedOffsetBits);
}

/// For so long in all may a run's work be held back.
inline constexpr double kMostHeldSeconds = 20;

struct ProbeOrders {
  /// As in Settings.
  Slowdown slowdown;
  double replay_factor = 0;
  uint64_t seed = 0;
  uint64_t expected_bytes = 0;
  /// Each piece of work takes so long that a host which does not wait for it is sure to be early.
  bool holds_work_back = false;
  /// The slowdown applies to the times of a machine with these figures.
  double link_bandwidth = 0;
  double dram_bandwidth = 0;
  /// Replays are repeated and timed.
  bool times_replays = false;
  /// Each costs a call microseconds. Without the first, only allocations, failures and a kernel's
  /// first launch get their source lines; without the second, the device's times are not taken.
  bool records_stacks = true;
  bool records_spans = true;
  /// Otherwise the clocks of CPU time show the wall clock, by which the trace goes.
  bool keeps_cpu_clocks = false;
};

struct ProbeLogHead {
  ProbeOrders orders;
  /// The bytes of the records that follow.
  uint64_t used = 0;
  bool overflowed = false;
};

struct ProbeRecord {
  /// With the meaning of `values`, and after a semicolon that of the payload.
  enum Kind : uint32_t {
    Started,
    Unusable,  // ; the call that found no GPU to work with
    Stack,     // ; addresses in the executable
    Kernel,    // grid, block; the mangled name. `id` is its shape.
    Argument,  // kernel, address
    Variable,  // address, bytes

    Allocate,   // address, bytes, MemoryKind
    Free,       // address
    Copy,       // target, source, bytes, the CallKind that the call names
    Fill,       // target, 0, bytes
    Launch,     // kernel
    ReadClock,  // resolution; `id` is that of the host function in which it happens, or 0
    HostFunction,
    RecordEvent,  // event, whether it keeps time
    ReadEvents,   // first, second, nanoseconds
    StreamWaits,  // event
    WaitForDevice,
    WaitForStream,
    WaitForEvent,  // event
    Reset,
    Failure,

    Span,    // the device's times for call `id`
    Held,    // when the work of call `id` was let go
    Crash,   // signal, address
    Effect,  // kernel, ElementType, element bytes, source, target, scattered; Effect::Run each
    Timed,   // kernel, whether the result was right; seconds a launch, as doubles
  };
  Kind kind = Started;
  int32_t error = 0;
  uint32_t id = 0;
  /// Counts the Stack records, from 1.
  uint32_t stack = 0;
  uint64_t from = 0;
  uint64_t to = 0;
  /// 0 is the default stream.
  uint64_t stream = 0;
  std::array<uint64_t, 6> values{};
  uint32_t payload_bytes = 0;
  /// The stream neither waits for the default stream nor holds it up.
  uint16_t runs_apart = 0;
  /// The call returns only when its work is done.
  uint16_t blocks_host = 0;
};

}  // namespace warpmark::trace
