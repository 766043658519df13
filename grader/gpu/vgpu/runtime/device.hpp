#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "gpu/protocol/protocol.hpp"
#include "gpu/trace/settings.hpp"
#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/analyses/analyses.hpp"
#include "gpu/vgpu/decode/image.hpp"
#include "gpu/vgpu/memory.hpp"
#include "gpu/vgpu/model/cpu_time.hpp"
#include "gpu/vgpu/model/gpu.hpp"
#include "gpu/vgpu/model/timeline.hpp"
#include "gpu/vgpu/runtime/replay.hpp"
#include "gpu/vgpu/streams/stream_races.hpp"

namespace warpmark::vgpu {

/// The program would never end; the message says how that shows.
struct Endless : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Everything that the virtual GPU keeps from one call to the next.
struct Device {
  Device(trace::Settings given, int shared_file)
      : settings(std::move(given)),
        gpu(settings.machine_name, settings.figures),
        memory(shared_file, !settings.fast) {}

  trace::Settings settings;
  Gpu gpu;
  Memory memory;
  Analyses analyses;
  Timeline timeline;
  CpuTime cpu_time;
  trace::Trace trace;
  StreamRaces races{[this](trace::HostFault race) { report(std::move(race)); }};

  /// Images are parsed when first used.
  std::deque<std::vector<std::string>> ptx_texts;
  std::map<uint64_t, std::unique_ptr<Image>> images;
  std::deque<Kernel> kernels;
  /// Indices into the trace's launches, by kernel, configuration and arguments.
  std::map<std::string, int> launch_numbers;
  std::map<std::string, int> shape_numbers;
  /// Device seconds of each of the trace's launches, the last time it was computed.
  std::vector<double> launch_seconds;
  /// The index of each kernel's latest profile in the trace.
  std::map<const Kernel*, int> profile_numbers;
  std::map<int, Replay> replays;
  uint64_t operations = 0;
  uint64_t grid_workspace = 0;

  /// Host ranges that the program pinned itself: address to bytes.
  std::map<uint64_t, uint64_t> pinned_ranges;
  /// The host's address for each region that kernels use in place of such a range.
  std::map<uint64_t, uint64_t> twins;
  /// What the program has allocated and not freed, by address.
  std::map<uint64_t, protocol::Timing> allocations;
  /// Managed regions whose pages have moved to the device.
  std::set<int> migrated;

  /// A kernel's fault, which every call returns once the last kernel that ran is done.
  protocol::Error fault = protocol::kSuccess;
  double kernels_done = 0;
  /// What kernels printed; the host gets it when it has waited for them.
  std::string output;
  std::string error_output;

  /// The last call that was refused. The stand-in has yet to tell the function's name.
  struct {
    protocol::Error error = protocol::kSuccess;
    int stack = 0;
    std::string reason;
    bool is_reported = false;
  } refused;

  double slept = 0;
  /// Clock reads and queries since the last call of another kind.
  uint64_t polls = 0;
  double polling_since = 0;

  unsigned cores() const;
  void report(trace::HostFault mistake);
  /// The range around the address that the program pinned itself; it has no bytes if there is none.
  trace::Allocation pinned_range_at(uint64_t address) const;
  /// The host's share of a launch.
  double launch_call_seconds() const;
};

/// One request, and the reply and the trace's record in the making.
struct Exchange {
  Device& device;
  const protocol::Request& request;
  const std::string& payload;
  protocol::Reply reply;
  std::string reply_payload;
  trace::Call call;
  /// The device's side of a copy whose bytes follow the reply through the socket.
  protocol::Pieces streamed;

  uint64_t argument(size_t index) const { return request.arguments.at(index); }
  /// `reason` completes "The call failed, as ...".
  void refuse(protocol::Error error, std::string reason, trace::Refusal why = trace::Refusal::None);
  /// Refuses the call unless the stream exists.
  bool check_stream(uint64_t stream);
  /// The host's time for the call, which a node of a graph does not take.
  void spend(double seconds) { device.timeline.pass(request.in_graph != 0 ? 0 : seconds); }
  void enqueue(uint64_t stream, Timeline::Engine engine, double seconds, double share = 1);
  /// Gives the call's work its place in the order of the streams.
  void order(uint64_t stream, QueuedWork::Kind kind, Uses uses, std::string kernel = "");
  template <class T>
  void attach(const T& record) {
    reply_payload.append(reinterpret_cast<const char*>(&record), sizeof record);
  }
};

}  // namespace warpmark::vgpu
