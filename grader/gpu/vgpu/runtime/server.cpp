#include "gpu/vgpu/runtime/server.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <utility>

#include "gpu/vgpu/runtime/verbs.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

using protocol::Verb;
using trace::CallKind;

constexpr uint64_t kMostRequests = 300'000;
/// A run with `may_be_long` ends here; past kMostRequests it records only what findings need.
constexpr uint64_t kMostRecords = 1'000'000;
constexpr double kMostSeconds = 24 * 3600;
constexpr uint32_t kMostPayloadBytes = uint32_t{256} << 20;

void report_crash(Exchange& x) {
  const bool on_device =
      x.argument(1) >= protocol::kDeviceBase && x.argument(1) < protocol::kSharedBase;
  x.device.trace.crash = {static_cast<int>(x.argument(0)), x.call.stack, x.argument(1), on_device};
}

void report_failure(Exchange& x) {
  Device& device = x.device;
  const auto refused = std::exchange(device.refused, {});
  const std::vector<std::string> words = split(x.payload, '\0');
  if (words.size() != 3 || x.argument(0) == static_cast<uint64_t>(device.fault) ||
      refused.is_reported)
    return;
  const bool is_own = refused.error == static_cast<protocol::Error>(x.argument(0));
  const std::string& reason = is_own ? refused.reason : words[2];
  device.report({x.argument(1) != 0 ? trace::HostFault::Overrun : trace::HostFault::FailedCall,
                 is_own ? refused.stack : x.call.stack, -1,
                 printable(fmt::format("{} failed with {}{}{}.", words[0], words[1],
                                       reason.empty() ? "" : ": ", reason),
                           500)});
}

/// The preloaded library sends these by itself, so they take no time and count against no limit.
bool is_internal(Verb verb) {
  return verb == Verb::Touch || verb == Verb::Failed || verb == Verb::Mark ||
         verb == Verb::BeginRange || verb == Verb::EndRange;
}

void refuse_by_name(Exchange& x) { throw ptx::Unsupported(printable(x.payload, 200)); }

struct VerbEntry {
  void (*handle)(Exchange&);
  CallKind kind = CallKind::Other;
  bool needs_device = true;
};

const VerbEntry& entry_for(Verb verb) {
  static const std::map<Verb, VerbEntry> table{
      {Verb::LoadImage, {verbs::load_image, CallKind::Other, false}},
      {Verb::FindKernel, {verbs::find_kernel, CallKind::Other, false}},
      {Verb::FindSymbol, {verbs::find_symbol, CallKind::Other, false}},
      {Verb::Describe, {verbs::describe, CallKind::Other, false}},
      {Verb::Occupancy, {verbs::occupancy}},
      {Verb::Allocate, {verbs::allocate, CallKind::Allocate}},
      {Verb::Free, {verbs::free, CallKind::Free}},
      {Verb::Pin, {verbs::pin}},
      {Verb::Unpin, {verbs::unpin}},
      {Verb::Classify, {verbs::classify}},
      {Verb::FreeMemory, {verbs::free_memory}},
      {Verb::LimitHeap, {verbs::limit_heap}},
      {Verb::LimitChildren, {verbs::limit_children}},
      {Verb::CreateObject, {verbs::create_object}},
      {Verb::DestroyObject, {verbs::destroy_object}},
      {Verb::Library, {verbs::call_library, CallKind::Launch}},
      {Verb::BeginRange, {verbs::begin_range}},
      {Verb::EndRange, {verbs::end_range}},
      {Verb::Copy, {verbs::copy}},
      {Verb::Fill, {verbs::fill, CallKind::Fill}},
      {Verb::Prefetch, {verbs::prefetch}},
      {Verb::Launch, {verbs::launch, CallKind::Launch}},
      {Verb::CreateStream, {verbs::create_stream}},
      {Verb::DestroyStream, {verbs::destroy_stream}},
      {Verb::CreateEvent, {verbs::create_event}},
      {Verb::DestroyEvent, {verbs::destroy_event}},
      {Verb::RecordEvent, {verbs::record_event, CallKind::RecordEvent}},
      {Verb::StreamWaitsFor, {verbs::stream_waits_for}},
      {Verb::StartGraph, {verbs::start_graph}},
      {Verb::BeginHostFunction, {verbs::begin_host_function, CallKind::HostFunction}},
      {Verb::EndHostFunction, {verbs::end_host_function, CallKind::Other, false}},
      {Verb::WaitForDevice, {verbs::wait_for_device, CallKind::Wait}},
      {Verb::WaitForStream, {verbs::wait_for_stream, CallKind::Wait}},
      {Verb::WaitForEvent, {verbs::wait_for_event, CallKind::Wait}},
      {Verb::ReadEvents, {verbs::read_events, CallKind::ReadEvents}},
      {Verb::Reset, {verbs::reset, CallKind::Other, false}},
      {Verb::ReadClock, {verbs::read_clock, CallKind::ReadClock, false}},
      {Verb::Sleep, {verbs::sleep, CallKind::Other, false}},
      {Verb::Mark, {verbs::mark}},
      {Verb::Crash, {report_crash, CallKind::Other, false}},
      {Verb::Touch, {verbs::touch}},
      {Verb::Failed, {report_failure}},
      {Verb::Refuse, {refuse_by_name, CallKind::Other, false}},
  };
  const auto found = table.find(verb);
  if (found == table.end()) throw ptx::Unsupported("a request that no CUDA runtime would send");
  return found->second;
}

class Server {
 public:
  Server(const trace::Settings& settings, int socket, int shared_file)
      : device_(settings, shared_file), socket_(socket) {}

  trace::Trace run() {
    try {
      prepare_pages(device_.settings.expected_bytes);
      while (serve_one()) {
      }
    } catch (const ptx::Unsupported& problem) {
      device_.trace.unsupported = problem.what();
    } catch (const Endless& problem) {
      device_.trace.endless = problem.what();
    } catch (const HostMemoryShort&) {
      device_.trace.out_of_host_memory = true;
    }
    shutdown(socket_, SHUT_RDWR);
    conclude();
    return std::move(device_.trace);
  }

 private:
  bool receive(void* data, size_t bytes) const {
    return protocol::receive_all(socket_, data, bytes) == bytes;
  }
  bool send(const void* data, size_t bytes) const {
    return protocol::send_all(socket_, data, bytes) == bytes;
  }

  bool serve_one() {
    protocol::Request request;
    if (!receive(&request, sizeof request)) return false;
    if (request.payload_bytes > kMostPayloadBytes)
      throw ptx::Unsupported("device code of more than 256 MiB");
    std::string payload(request.payload_bytes, '\0');
    if (!receive(payload.data(), payload.size())) return false;
    Exchange exchange{device_, request, payload};
    if (is_internal(request.verb)) {
      exchange.call.stack = stack_number(request);
      entry_for(request.verb).handle(exchange);
      return answer(exchange);
    }
    if (device_.settings.may_be_long ? device_.trace.calls.size() >= kMostRecords
                                     : requests_ >= kMostRequests)
      throw Endless(
          fmt::format("it had made {} calls to CUDA and the clocks, and made more", requests_));
    ++requests_;
    handle(exchange);
    if (device_.timeline.now() > kMostSeconds)
      throw Endless("it would have run or slept for more than a day");
    return answer(exchange);
  }

  void handle(Exchange& x) {
    const VerbEntry& entry = entry_for(x.request.verb);
    Timeline& timeline = device_.timeline;
    if (device_.settings.adds_host_time) {
      device_.cpu_time.spend(static_cast<double>(x.request.host_nanoseconds) * 1e-9,
                             entry.kind == CallKind::ReadClock,
                             timeline.now() < timeline.device_done());
    }
    device_.refused = {};
    x.call = {.kind = entry.kind, .stack = stack_number(x.request), .issued = timeline.now()};
    const auto fault_is_known = [&] {
      return entry.needs_device && device_.fault != protocol::kSuccess &&
             timeline.now() >= device_.kernels_done;
    };
    const uint64_t polls = device_.polls;
    try {
      if (!fault_is_known()) entry.handle(x);
    } catch (const Endless&) {
      record(x);
      throw;
    }
    if (fault_is_known()) {
      x.refuse(device_.fault, "", trace::Refusal::EarlierFault);
      device_.races.order.host_waits_for_device();
    }
    if (entry.kind == CallKind::Wait || entry.kind == CallKind::Free || x.call.is_transfer())
      device_.cpu_time.wait(timeline.now() - x.call.issued);
    if (device_.polls == polls) device_.polls = 0;
    record(x);
  }

  void record(Exchange& x) {
    x.call.returned = device_.timeline.now();
    x.call.error = x.reply.error;
    const bool idle_query =
        x.call.kind == CallKind::Wait && x.call.refusal == trace::Refusal::NotReady;
    const bool tells_nothing = x.call.kind == CallKind::Other && x.call.error == protocol::kSuccess;
    const bool lacks_launch = x.call.kind == CallKind::Launch && x.call.launch < 0;
    if (lacks_launch) x.call.kind = CallKind::Other;
    if (idle_query || tells_nothing) return;
    const bool is_routine = x.call.error == protocol::kSuccess &&
                            x.call.kind != CallKind::Allocate && x.call.kind != CallKind::Free &&
                            x.call.launch < recorded_launches_;
    if (is_routine && device_.trace.calls.size() >= kMostRequests) {
      if (x.call.kind == CallKind::Launch) ++device_.trace.unrecorded_launches;
      return;
    }
    recorded_launches_ = std::max(recorded_launches_, x.call.launch + 1);
    device_.trace.calls.push_back(x.call);
  }

  int stack_number(const protocol::Request& request) {
    const std::vector<uint64_t> addresses(request.stack.begin(),
                                          std::ranges::find(request.stack, 0));
    const auto [entry, is_new] = stack_numbers_.try_emplace(addresses, device_.trace.stacks.size());
    if (is_new) device_.trace.stacks.push_back({addresses});
    return entry->second;
  }

  bool answer(Exchange& x) {
    x.reply.payload_bytes = static_cast<uint32_t>(x.reply_payload.size());
    if (x.call.returned > x.call.issued && device_.timeline.now() >= device_.kernels_done) {
      x.reply.output_bytes = static_cast<uint32_t>(device_.output.size());
      x.reply.error_output_bytes = static_cast<uint32_t>(device_.error_output.size());
      x.reply_payload.append(std::exchange(device_.output, ""))
          .append(std::exchange(device_.error_output, ""));
    }
    if (const auto guards = device_.races.changed_guards()) {
      x.reply.guards = std::ssize(*guards);
      for (const protocol::Guard& guard : *guards) x.attach(guard);
    }
    x.reply_payload.insert(0, reinterpret_cast<const char*>(&x.reply), sizeof x.reply);
    if (!send(x.reply_payload.data(), x.reply_payload.size())) return false;
    if (x.streamed.empty() || x.reply.error != protocol::kSuccess) return true;
    const bool to_device =
        static_cast<protocol::Streaming>(x.reply.values[0]) == protocol::Streaming::ToDevice;
    return (to_device ? protocol::receive_all(socket_, std::move(x.streamed))
                      : protocol::send_all(socket_, std::move(x.streamed))) == x.call.bytes;
  }

  void conclude() {
    trace::Trace& trace = device_.trace;
    while (!device_.open_ranges.empty()) device_.end_range(*device_.open_ranges.begin());
    trace.allocations.resize(device_.memory.regions().size());
    for (const auto& [address, region] : device_.memory.regions()) {
      trace.allocations[region.index] = region;
      trace.allocations[region.index].outlived = region.data != nullptr;
      device_.memory.release(address);
    }
    try {
      for (const auto& [number, replay] : device_.replays)
        trace.launches[number].effect = replay.run(device_.settings, Device::cores());
    } catch (const HostMemoryShort&) {
      trace.out_of_host_memory = true;
    }
  }

  Device device_;
  int socket_;
  uint64_t requests_ = 0;
  /// The launches below this index already have a call in the trace.
  int recorded_launches_ = 0;
  std::map<std::vector<uint64_t>, int> stack_numbers_;
};

}  // namespace

trace::Trace serve(const trace::Settings& settings, int socket, int shared_file) {
  return Server(settings, socket, shared_file).run();
}

}  // namespace warpmark::vgpu
