#include "gpu/protocol/protocol.hpp"

#include <sys/socket.h>

#include <algorithm>

#include "gpu/protocol/routine.hpp"
#include "gpu/vgpu/runtime/server.hpp"
#include "marking/spec/machine_file.hpp"
#include "targets.hpp"

namespace warpmark::fuzz {
namespace {

constexpr uint64_t kMiB = uint64_t{1} << 20;
constexpr size_t kMostRequests = 48;

constexpr const char* kModule = R"(.global .u64 v;
  .entry k(.param .u64 a) { .reg .b64 %l<4>; .reg .b32 %r; .reg .f64 %d;
    ld.param.u64 %l1, [a]; mov.u32 %r, %tid.x; mad.wide.u32 %l2, %r, 8, %l1;
    ld.global.f64 %d, [%l2]; add.f64 %d, %d, %d; st.global.f64 [%l2], %d; ret; })";

/// Spells requests in few bytes, so that most inputs get past the first check of an address.
/// A request is its verb, the count of its arguments, those, and the kind of its payload.
class Script {
 public:
  explicit Script(std::string_view input) : rest_(input) {}

  std::string requests() {
    std::string bytes;
    for (size_t count = 0; count < kMostRequests && !rest_.empty(); ++count) {
      const uint64_t verb = byte();
      protocol::Request request{.verb = static_cast<protocol::Verb>(verb % 128),
                                .in_graph = verb / 128};
      const size_t given = byte() % (request.arguments.size() + 1);
      for (size_t i = 0; i < given; ++i) request.arguments.at(i) = number();
      // In the product, the sandbox limits what is really touched.
      uint64_t& size = request.arguments[1];
      if (request.verb == protocol::Verb::Allocate && size <= (uint64_t{1} << 38)) size %= kMiB;
      const std::string attached = payload();
      request.payload_bytes = static_cast<uint32_t>(attached.size());
      bytes.append(reinterpret_cast<const char*>(&request), sizeof request).append(attached);
    }
    return bytes;
  }

 private:
  uint64_t byte() {
    if (rest_.empty()) return 0;
    const auto value = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }

  uint64_t number() {
    const uint64_t code = byte();
    // Where the first few small allocations lie.
    const uint64_t allocation = (16 + 34 * (code % 4)) * kMiB;
    if (code < 160) return code;
    if (code < 224) return (uint64_t{1} << (code - 160)) - byte() % 2;
    if (code < 232) return protocol::kDeviceBase + allocation + byte();
    if (code < 240) return protocol::kSharedBase + allocation + byte();
    if (code < 248) return -byte();
    uint64_t value = 0;
    for (int i = 0; i < 8; ++i) value = value << 8 | byte();
    return value;
  }

  protocol::Array array() {
    const auto whole = [&] { return static_cast<int64_t>(number()); };
    const uint64_t ways = byte();
    if (ways == 0) return {};
    return {{'A'},
            number(),
            {whole(), whole(), ways % 8 == 7 ? whole() : 1},
            {whole(), whole(), 1},
            static_cast<int64_t>(byte()),
            static_cast<protocol::Element>(byte() % 16),
            static_cast<protocol::Array::Triangle>(ways / 8 % 4),
            static_cast<protocol::Array::Rest>(ways / 32 % 4),
            0,
            static_cast<uint8_t>(ways / 128)};
  }

  std::string routine() {
    protocol::Routine call{.kind = static_cast<protocol::Routine::Kind>(byte() % 16),
                           .factors = static_cast<protocol::Routine::Factors>(byte() % 4),
                           .batches = static_cast<int64_t>(number()),
                           .beta = {1}};
    for (protocol::Array* each : {&call.a, &call.b, &call.c, &call.d, &call.bias}) *each = array();
    return {reinterpret_cast<const char*>(&call), sizeof call};
  }

  std::string payload() {
    switch (byte() % 8) {
      case 1: return kModule;
      case 2: return "k";
      case 3: return "v";
      case 4:
        return protocol::Box{number(), number(), {number(), number()}, {number(), number()}}
            .packed();
      case 5: {
        const uint64_t word = number();
        return {reinterpret_cast<const char*>(&word), sizeof word};
      }
      case 6: return routine();
      default: return "";
    }
  }

  std::string_view rest_;
};

trace::Settings small_machine() {
  trace::Settings settings{.machine_name = "small",
                           .source_root = "/",
                           .launch_budget = 2000,
                           .run_budget = 10'000,
                           .replay_factor = 2};
  for (const auto& [path, figure] : spec::load_machine(spec::find_machine("a40", {})).figures)
    settings.figures[path] = figure.value;
  return settings;
}

}  // namespace

bool protocol(std::string_view input) {
  static const trace::Settings settings = small_machine();
  std::array<int, 2> ends{};
  // Nobody reads the replies: when they fill the socket, the run ends as if the program had.
  expect(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0,
         "there is a socket");
  const Descriptor program(ends[0]);
  const Descriptor device(ends[1]);
  const std::string requests = Script(input).requests();
  protocol::send_all(program.get(), requests.data(), requests.size());
  shutdown(program.get(), SHUT_WR);
  const trace::Trace trace = vgpu::serve(settings, device.get(), -1);
  expect(trace::trace_from(trace::to_bytes(trace)).calls.size() == trace.calls.size(),
         "the trace can be read back");
  return std::ranges::any_of(trace.launches,
                             [](const trace::Launch& launch) { return !launch.writes.empty(); });
}

}  // namespace warpmark::fuzz
