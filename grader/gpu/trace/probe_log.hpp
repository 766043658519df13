#pragma once

#include <array>
#include <cstdint>

#include "gpu/trace/settings.hpp"

/// The probe writes this log from inside a program on a real GPU. The log is shared memory, so that
/// it survives a crash. Times are nanoseconds of CLOCK_MONOTONIC.
namespace warpmark::trace {

inline constexpr int kProbeLogDescriptor = 202;
inline constexpr uint64_t kProbeLogBytes = uint64_t{512} << 20;

/// The driver reuses freed addresses, so the log gives each allocation a unique one.
inline constexpr uint64_t kLoggedBase = uint64_t{1} << 60;
inline constexpr int kLoggedOffsetBits = 40;
constexpr uint64_t logged_address(uint64_t allocation) {
  return kLoggedBase + (allocation << kLoggedOffsetBits);
}
/// Returns -1 for an address that does not come from logged_address().
constexpr int64_t logged_allocation(uint64_t address) {
  return address < kLoggedBase ? -1
                               : static_cast<int64_t>((address - kLoggedBase) >> kLoggedOffsetBits);
}

inline constexpr double kMostHeldSeconds = 20;

struct ProbeOrders {
  /// The next four fields mean the same as in Settings.
  Slowdown slowdown;
  double replay_factor = 0;
  uint64_t seed = 0;
  uint64_t expected_bytes = 0;
  /// Delays all work, so that a host which does not wait is sure to read its clock early.
  bool holds_work_back = false;
  /// The slowdown multiplies the times that these bandwidths would give.
  double link_bandwidth = 0;
  double dram_bandwidth = 0;
  bool times_replays = false;
  /// The card is warmed up and its L2 cache flushed before each marked section.
  bool times_sections = false;
  /// Each option costs microseconds a call. Without stacks, only allocations, failures and a
  /// kernel's first launch get source lines; without spans, device times are not measured.
  bool records_stacks = true;
  bool records_spans = true;
  /// If this is false, CPU-time clocks follow the wall clock, which the trace uses.
  bool keeps_cpu_clocks = false;
};

struct ProbeLogHead {
  ProbeOrders orders;
  uint64_t used = 0;
  bool overflowed = false;
};

struct ProbeRecord {
  /// Each comment gives the meaning of `values`, and after a semicolon that of the payload.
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
    Mark,  // whether a section begins
    Failure,

    Span,    // the device's times for call `id`
    Held,    // when the delay of call `id` ended
    Crash,   // signal, address
    Effect,  // kernel, ElementType, element bytes, source, target, scattered; Effect::Run each
    Timed,   // kernel, whether the result was right; seconds a launch, as doubles
  };
  Kind kind = Started;
  int32_t error = 0;
  uint32_t id = 0;
  /// Stack records are numbered from 1; 0 means no stack.
  uint32_t stack = 0;
  uint64_t from = 0;
  uint64_t to = 0;
  /// The default stream is 0.
  uint64_t stream = 0;
  std::array<uint64_t, 6> values{};
  uint32_t payload_bytes = 0;
  /// The stream does not synchronise with the default stream.
  uint16_t non_blocking = 0;
  uint16_t blocks_host = 0;
};

}  // namespace warpmark::trace
