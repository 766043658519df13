#include "gpu/vgpu/run/device_runtime.hpp"

#include <fmt/format.h>
#include <utility>

#include "gpu/vgpu/run/caller.hpp"
#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

struct ChildConfiguration {
  uint64_t function = 0;
  trace::Dim3 blocks{};
  trace::Dim3 threads{};
  uint32_t shared_bytes = 0;
};
static_assert(sizeof(ChildConfiguration) <= kConfigurationBytes);

uint64_t fail(const Caller& caller, protocol::Error error) {
  return caller.warp.last_errors[caller.lane] = static_cast<uint16_t>(error);
}

uint64_t scratch_address(const Caller& caller) {
  return kLocalWindow +
         caller.warp.lanes<uint64_t>(caller.warp.kernel().frame_pointer)[caller.lane] +
         caller.site().scratch.offset;
}

trace::Dim3 sizes_argument(const Caller& caller, size_t index) {
  trace::Dim3 sizes{};
  const FrameSpan span = caller.site().arguments[index];
  std::memcpy(&sizes, current_frame(caller.warp, caller.lane) + span.offset,
              std::min<size_t>(span.bytes, sizeof sizes));
  return sizes;
}

uint64_t get_parameter_buffer(const Caller& caller) {
  caller.write(
      scratch_address(caller),
      ChildConfiguration{caller.argument(0), sizes_argument(caller, 1), sizes_argument(caller, 2),
                         static_cast<uint32_t>(caller.argument(3))});
  return scratch_address(caller) + kConfigurationBytes;
}

/// Only the first refusal of a grid is kept, for the report.
uint64_t queue_child(const Caller& caller, Child child, uint64_t stream,
                     protocol::Error error = protocol::kSuccess) {
  Worker& worker = *caller.warp.worker;
  if (error == protocol::kSuccess && worker.children.size() >= worker.grid->most_children) {
    error = protocol::kTooManyChildren;
    child.refusal = fmt::format(
        "{} launches were pending, which is the limit that cudaLimitDevRuntimePendingLaunchCount "
        "sets",
        worker.grid->most_children);
  }
  if (error != protocol::kSuccess && std::exchange(worker.has_refused_child, true))
    return fail(caller, error);
  child.stream = stream;
  child.block = caller.warp.block->number;
  child.thread = caller.warp.first_thread + caller.lane;
  child.op = op_with_line(caller.warp, caller.lane, caller.op.index);
  worker.children.push_back(std::move(child));
  ++worker.progress;
  for (Observer* observer : worker.observers) observer->on_child(caller.warp, caller.lane);
  return error == protocol::kSuccess ? 0 : fail(caller, error);
}

std::string flaw_of(const Grid& grid) {
  const auto& [x, y, z] = grid.blocks;
  if (trace::volume(grid.blocks) == 0 || trace::volume(grid.threads) == 0)
    return "its grid or its block is empty";
  if (x > protocol::kMostGridWidth || std::max(y, z) > protocol::kMostGridHeight)
    return fmt::format("its grid of ({}, {}, {}) blocks is too large", x, y, z);
  if (std::ranges::max(grid.threads) > grid.kernel->max_threads ||
      trace::volume(grid.threads) > grid.kernel->max_threads ||
      grid.threads[2] > protocol::kMostBlockDepth)
    return fmt::format("a block has {} threads, and the limit is {}", trace::volume(grid.threads),
                       grid.kernel->max_threads);
  if (uint64_t{grid.kernel->static_shared_bytes} + grid.dynamic_shared_bytes >
      protocol::kSharedBytesPerBlock)
    return "a block needs more than 48 KiB of shared memory";
  return "";
}

uint64_t launch_child(const Caller& caller) {
  const uint64_t buffer = caller.argument(0);
  const auto with = caller.read<ChildConfiguration>(buffer - kConfigurationBytes);
  const Kernel& parent = caller.warp.kernel();
  const Kernel* kernel = parent.find_child ? parent.find_child(with.function) : nullptr;
  const std::byte* parameters =
      kernel ? peek(caller.warp, caller.lane, buffer, kernel->parameter_bytes) : nullptr;
  if (!parameters) return fail(caller, protocol::kInvalidFunction);
  Child child{caller.warp.grid()};
  child.grid.kernel = kernel;
  child.grid.blocks = with.blocks;
  child.grid.threads = with.threads;
  child.grid.cluster = {1, 1, 1};
  child.grid.dynamic_shared_bytes = with.shared_bytes;
  child.grid.parameters.assign(reinterpret_cast<const char*>(parameters), kernel->parameter_bytes);
  child.refusal = flaw_of(child.grid);
  const protocol::Error error =
      child.refusal.empty() ? protocol::kSuccess : protocol::kInvalidConfiguration;
  return queue_child(caller, std::move(child), caller.argument(1), error);
}

uint64_t copy_in_child(const Caller& caller) {
  return queue_child(
      caller,
      {.target = caller.argument(0), .source = caller.argument(1), .bytes = caller.argument(2)},
      caller.argument(4));
}

uint64_t fill_in_child(const Caller& caller) {
  return queue_child(caller,
                     {.target = caller.argument(0),
                      .source = caller.argument(1),
                      .bytes = caller.argument(2),
                      .fills = true},
                     caller.argument(3));
}

uint64_t create_handle(const Caller& caller) {
  constexpr uint64_t kFirstHandle = 16;
  caller.write(caller.argument(0), kFirstHandle + caller.warp.worker->handles++);
  return 0;
}

uint64_t wait_for_event(const Caller& caller) {
  caller.warp.worker->has_event_waits = true;
  return 0;
}

uint64_t allocate_in_kernel(const Caller& caller) {
  const Region* region = caller.warp.worker->memory->allocate_on_heap(caller.argument(1));
  caller.write(caller.argument(0), region ? region->address : 0);
  return region || caller.argument(1) == 0 ? 0 : fail(caller, protocol::kOutOfMemory);
}

uint64_t get_device(const Caller& caller) {
  caller.write(caller.argument(0), 0);
  return 0;
}

uint64_t succeed(const Caller& /*caller*/) { return 0; }
uint64_t peek_at_error(const Caller& caller) { return caller.warp.last_errors[caller.lane]; }
uint64_t take_error(const Caller& caller) {
  return std::exchange(caller.warp.last_errors[caller.lane], 0);
}

template <size_t kWhich>
uint64_t error_text(const Caller& caller) {
  static const std::map<uint64_t, std::array<std::string_view, 2>> texts{
      {protocol::kSuccess, {"cudaSuccess", "no error"}},
      {protocol::kOutOfMemory, {"cudaErrorMemoryAllocation", "out of memory"}},
      {protocol::kInvalidConfiguration,
       {"cudaErrorInvalidConfiguration", "invalid configuration argument"}},
      {protocol::kTooManyChildren,
       {"cudaErrorLaunchPendingCountExceeded", "launch would exceed the pending launch count"}}};
  const auto found = texts.find(caller.argument(0));
  std::array<char, kConfigurationBytes> text{};
  (found == texts.end() ? "unrecognized error code" : found->second[kWhich])
      .copy(text.data(), text.size() - 1);
  caller.write(scratch_address(caller), text);
  return scratch_address(caller);
}

template <uint64_t (*kFunction)(const Caller&)>
void for_each_caller(Warp& warp, const Op& op, Mask active) {
  ++warp.worker->slow_operations;
  for (const unsigned lane : LanesOf{active}) {
    const Caller caller{warp, op, lane};
    caller.set_result(kFunction(caller));
  }
}

}  // namespace

bool needs_scratch(std::string_view name) {
  return name.starts_with(kRuntimePrefix) && (name.ends_with("GetParameterBufferV2") ||
                                              name.find("GetError") != std::string_view::npos);
}

Handler find_runtime_function(std::string_view name, size_t argument_count) {
  static const std::map<std::pair<std::string_view, size_t>, Handler> functions{
      {{"GetParameterBufferV2", 4}, for_each_caller<get_parameter_buffer>},
      {{"LaunchDeviceV2", 2}, for_each_caller<launch_child>},
      {{"MemcpyAsync", 5}, for_each_caller<copy_in_child>},
      {{"MemsetAsync", 4}, for_each_caller<fill_in_child>},
      {{"StreamCreateWithFlags", 2}, for_each_caller<create_handle>},
      {{"StreamDestroy", 1}, for_each_caller<succeed>},
      {{"StreamWaitEvent", 3}, for_each_caller<wait_for_event>},
      {{"EventCreateWithFlags", 2}, for_each_caller<create_handle>},
      {{"EventRecord", 2}, for_each_caller<succeed>},
      {{"EventDestroy", 1}, for_each_caller<succeed>},
      {{"Malloc", 2}, for_each_caller<allocate_in_kernel>},
      {{"GetDevice", 1}, for_each_caller<get_device>},
      {{"GetLastError", 0}, for_each_caller<take_error>},
      {{"PeekAtLastError", 0}, for_each_caller<peek_at_error>},
      {{"GetErrorName", 1}, for_each_caller<error_text<0>>},
      {{"GetErrorString", 1}, for_each_caller<error_text<1>>}};
  if (!name.starts_with(kRuntimePrefix)) return nullptr;
  name.remove_prefix(kRuntimePrefix.size());
  // The variants for per-thread default streams have the same arguments.
  const auto found = functions.find({name.substr(0, name.find("_ptsz")), argument_count});
  return found == functions.end() ? nullptr : found->second;
}

}  // namespace warpmark::vgpu
