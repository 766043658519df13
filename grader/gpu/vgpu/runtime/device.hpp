#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "gpu/protocol/protocol.hpp"
#include "gpu/trace/settings.hpp"
#include "gpu/trace/trace.hpp"
#include "gpu/vgpu/decode/image.hpp"
#include "gpu/vgpu/launch/launcher.hpp"
#include "gpu/vgpu/memory.hpp"
#include "gpu/vgpu/model/cpu_time.hpp"
#include "gpu/vgpu/model/gpu.hpp"
#include "gpu/vgpu/model/timeline.hpp"
#include "gpu/vgpu/runtime/replay.hpp"
#include "gpu/vgpu/streams/stream_races.hpp"

namespace warpmark::vgpu {

/// Endless is thrown if the program would never end; the message gives the evidence.
struct Endless : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Device {
  Device(trace::Settings given, int shared_file)
      : settings(std::move(given)),
        gpu(settings.machine_name, settings.figures),
        memory(shared_file, !settings.fast) {}

  trace::Settings settings;
  Gpu gpu;
  Memory memory;
  Launcher launcher{memory, !settings.fast, cores()};
  Timeline timeline;
  CpuTime cpu_time;
  trace::Trace trace;
  StreamRaces races{[this](trace::HostFault race) { report(std::move(race)); }};

  /// The PTX texts are parsed into images on first use.
  std::deque<std::vector<std::string>> ptx_texts;
  std::map<uint64_t, std::unique_ptr<Image>> images;
  std::deque<Kernel> kernels;
  /// These number the launches by kernel, configuration and arguments; shapes ignore pointers.
  std::map<std::string, int> launch_numbers;
  std::map<std::string, int> shape_numbers;
  /// Each of the trace's launches took this long on the device when it was last computed.
  std::vector<double> launch_seconds;
  std::map<std::string, int> profile_numbers;
  std::map<int, Replay> replays;
  std::map<const FunctionSymbol*, const Kernel*> child_kernels;
  uint64_t most_children = protocol::kUsualPendingLaunches;
  uint64_t operations = 0;
  uint64_t grid_workspace = 0;

  /// The ranges that the program pinned itself are stored as address and size.
  std::map<uint64_t, uint64_t> pinned_ranges;
  /// Kernels reach such a range through a region, whose address maps to the host's here.
  std::map<uint64_t, uint64_t> host_aliases;
  std::map<uint64_t, protocol::Timing> allocations;
  std::set<int> migrated;
  std::set<uint64_t> objects;

  /// After a kernel's fault, calls return this error once the last kernel that ran is done.
  protocol::Error fault = protocol::kSuccess;
  double kernels_done = 0;
  /// The host gets the kernels' output once it has waited for them.
  std::string output;
  std::string error_output;

  /// The last refusal is kept until the preloaded library sends the failed function's name.
  struct {
    protocol::Error error = protocol::kSuccess;
    int stack = 0;
    std::string reason;
    bool is_reported = false;
  } refused;

  /// The open section holds the host's CPU time at its start.
  std::optional<trace::Section> open_section;
  std::set<uint64_t> open_ranges;
  double slept = 0;
  /// This counts clock reads and queries since the last call of another kind.
  uint64_t polls = 0;
  double polling_since = 0;

  static unsigned cores();
  /// Returns how many of the grid's blocks the GPU holds at once.
  uint64_t resident_blocks(const Grid& grid) const;
  /// Returns the profile's index in the trace. Most launches repeat the last one of the same key,
  /// and share its entry.
  int add_profile(const std::string& key, trace::Profile profile);
  /// Throws Endless once the run's budget is used up.
  void charge(uint64_t more_operations);
  /// Returns the time that managed memory needs to reach the device, where it then stays.
  double paging_seconds(const Region& region);
  void end_range(uint64_t range);
  void report(trace::HostFault mistake);
  /// Returns a range of 0 bytes unless the program pinned the address itself.
  trace::Allocation pinned_range_at(uint64_t address) const;
  double launch_call_seconds() const;
};

/// Holds one request, with the reply and the trace's record that are being built for it.
struct Exchange {
  Device& device;
  const protocol::Request& request;
  const std::string& payload;
  protocol::Reply reply;
  std::string reply_payload;
  trace::Call call;
  /// These are the device's bytes of a copy whose data follows the reply through the socket.
  protocol::Pieces streamed;

  uint64_t argument(size_t index) const { return request.arguments.at(index); }
  /// `reason` completes "The call failed, as ...".
  void refuse(protocol::Error error, std::string reason, trace::Refusal why = trace::Refusal::None);
  bool check_stream(uint64_t stream);
  void spend(double seconds) { device.timeline.pass(request.in_graph != 0 ? 0 : seconds); }
  void enqueue(uint64_t stream, Timeline::Engine engine, double seconds, double share = 1);
  void order(uint64_t stream, QueuedWork::Kind kind, Uses uses, std::string kernel = "");
  template <class T>
  void attach(const T& record) {
    reply_payload.append(reinterpret_cast<const char*>(&record), sizeof record);
  }
};

}  // namespace warpmark::vgpu
