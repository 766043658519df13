#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpu/trace/seeded.hpp"
#include "gpu/vgpu/decode/decode.hpp"
#include "gpu/vgpu/runtime/family.hpp"
#include "gpu/vgpu/runtime/launch_limits.hpp"
#include "gpu/vgpu/runtime/verbs.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu::verbs {
namespace {

const Image* image_of(Device& device, uint64_t number) {
  if (number >= device.ptx_texts.size()) return nullptr;
  if (device.ptx_texts[number].empty())
    throw ptx::Unsupported("device code that comes without PTX");
  auto& image = device.images[number];
  if (!image)
    image = std::make_unique<Image>(device.ptx_texts[number], device.memory,
                                    device.settings.source_root);
  return image.get();
}

Kernel& decode(Device& device, const Image& image, const FunctionSymbol& symbol) {
  Kernel& kernel = device.kernels.emplace_back(decode_kernel(image, symbol));
  if (const auto known = device.settings.resources.find(symbol.function->name);
      known != device.settings.resources.end()) {
    kernel.registers = known->second.registers;
    kernel.spilled_bytes = known->second.spilled_bytes;
  }
  kernel.find_child = [&device, &image](uint64_t address) -> const Kernel* {
    const FunctionSymbol* child = image.child_kernel(address);
    if (!child) return nullptr;
    const Kernel*& decoded = device.child_kernels[child];
    return decoded ? decoded : decoded = &decode(device, image, *child);
  };
  return kernel;
}

Grid grid_of(const Exchange& x, const Kernel& kernel) {
  const auto at = [&](size_t index) { return static_cast<uint32_t>(x.argument(index)); };
  Grid grid{&kernel, {at(1), at(2), at(3)}, {at(4), at(5), at(6)}, at(7), x.payload};
  grid.parameters.resize(kernel.parameter_bytes);
  grid.sms = x.device.gpu.facts.sms;
  if (x.device.settings.poisons_memory) grid.fresh_byte = kPoison;
  grid.resident_blocks = x.device.resident_blocks(grid);
  grid.most_children = x.device.most_children;
  if (kernel.cluster[0] != 0) grid.cluster = kernel.cluster;
  if (at(11) != 0) grid.cluster = {at(11), at(12), at(13)};
  return grid;
}

std::string without_pointers(const Device& device, std::string parameters) {
  for (size_t at = 0; at + sizeof(uint64_t) <= parameters.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &parameters[at], sizeof word);
    if (device.memory.find(word)) parameters.replace(at, sizeof word, sizeof word, '\0');
  }
  return parameters;
}

int launch_number(Exchange& x, const Grid& grid) {
  Device& device = x.device;
  const std::string configuration(reinterpret_cast<const char*>(x.request.arguments.data()),
                                  8 * sizeof(uint64_t));
  const auto [entry, is_new] = device.launch_numbers.try_emplace(configuration + grid.parameters,
                                                                 device.trace.launches.size());
  if (is_new) {
    const auto shape = device.shape_numbers
                           .try_emplace(configuration + without_pointers(device, grid.parameters),
                                        device.shape_numbers.size())
                           .first;
    device.trace.launches.push_back(
        {grid.kernel->name, grid.kernel->where, {}, grid.blocks, grid.threads, shape->second});
    device.launch_seconds.push_back(0);
  }
  return entry->second;
}

void summarize(const Kernel& kernel, const Execution& execution, trace::Launch& launch) {
  uint64_t busiest = 0;
  for (const Op& op : kernel.ops) {
    const uint64_t sectors = execution.counts[op.index].sectors;
    if (op.access == AccessKind::Store && sectors > busiest) {
      busiest = sectors;
      launch.store = kernel.notes[op.index].where;
    }
  }
  launch.reads.clear();
  launch.writes.clear();
  for (const auto& [index, footprint] : execution.footprints) {
    if (footprint.read.bytes() > 0) launch.reads.push_back(index);
    if (footprint.written.bytes() > 0) launch.writes.push_back(index);
  }
  for (const trace::Fault& fault : execution.faults) {
    const auto known = std::ranges::find_if(launch.faults, [&](const trace::Fault& other) {
      return other.kind == fault.kind && other.where == fault.where && other.other == fault.other &&
             other.fatal == fault.fatal;
    });
    if (known == launch.faults.end()) {
      launch.faults.push_back(fault);
    } else {
      known->count += fault.count;
      known->reach = std::max(known->reach, fault.reach);
    }
  }
}

protocol::Error error_for(const trace::Fault& fault) {
  switch (fault.kind) {
    case trace::Fault::Misaligned: return protocol::kMisaligned;
    case trace::Fault::Trap: return protocol::kLaunchFailure;
    case trace::Fault::Assertion: return protocol::kAssertion;
    case trace::Fault::Deadlock:
    case trace::Fault::Endless:
    case trace::Fault::OverBudget: throw Endless(fault.detail);
    default: return protocol::kIllegalAddress;
  }
}

/// On hardware the host could end such a loop, but here the host is blocked during a kernel.
bool waits_for_the_host(const Kernel& kernel, const Execution& execution) {
  const auto is_polled = [](const auto& entry) {
    return entry.second.region.kind == trace::MemoryKind::Pinned && entry.second.read.bytes() > 0;
  };
  return execution.fatal_fault()->kind == trace::Fault::Endless && kernel.blocks_communicate &&
         std::ranges::any_of(execution.footprints, is_polled);
}

double compute(Exchange& x, const Grid& grid, int number, Uses& uses) {
  Device& device = x.device;
  trace::Launch& launch = device.trace.launches[number];
  Replay* replay = nullptr;
  if (device.settings.replay_factor != 0 && device.launch_seconds[number] == 0) {
    launch.replay_skipped =
        device.replays.size() >= trace::kMostReplays || grid.kernel->launches_children;
    if (!launch.replay_skipped)
      replay = &device.replays.try_emplace(number, grid, device.memory).first->second;
  }
  Family family = run_family(device, grid);
  const Execution& execution = family.execution;
  uses = std::move(family.uses);
  device.trace.races_incomplete = device.launcher.has_forgotten();
  summarize(*grid.kernel, execution, launch);
  for (const std::string& refusal : family.refusals)
    device.report({trace::HostFault::RefusedLaunch, x.call.stack, -1, refusal});
  x.call.profile = device.add_profile(std::to_string(x.argument(0)), std::move(family.profile));
  device.launch_seconds[number] = family.seconds;
  device.output += execution.output;
  device.error_output += execution.error_output;
  if (const trace::Fault* fault = execution.fatal_fault()) {
    if (waits_for_the_host(*grid.kernel, execution))
      throw ptx::Unsupported("kernels that wait for the host");
    device.replays.erase(number);
    device.fault = error_for(*fault);
  } else if (replay) {
    replay->observe(execution);
  }
  device.charge(execution.operations);
  double seconds = family.seconds;
  for (const auto& [index, footprint] : execution.footprints)
    seconds += device.paging_seconds(footprint.region);
  return seconds;
}

uint64_t grid_workspace(Device& device) {
  if (device.grid_workspace == 0) {
    const Region* region = device.memory.allocate(trace::MemoryKind::Variable, 64);
    if (!region) throw HostMemoryShort();
    device.grid_workspace = region->address;
  }
  return device.grid_workspace;
}

}  // namespace

void load_image(Exchange& x) {
  x.reply.values[0] = x.device.ptx_texts.size();
  std::erase(x.device.ptx_texts.emplace_back(split(x.payload, '\0')), "");
}

void find_kernel(Exchange& x) {
  const Image* image = image_of(x.device, x.argument(0));
  const FunctionSymbol* symbol = image ? image->function(x.payload) : nullptr;
  if (!symbol || !symbol->function->is_kernel) return x.refuse(protocol::kInvalidFunction, "");
  const Kernel& kernel = decode(x.device, *image, *symbol);
  x.reply.values[0] = x.device.kernels.size() - 1;
  x.attach(protocol::KernelFacts{
      kernel.parameter_bytes,
      std::min(kernel.max_threads, x.device.gpu.threads_within_registers(kernel.registers)),
      kernel.static_shared_bytes, kernel.registers,
      static_cast<uint64_t>(symbol->module->architecture)});
  for (const protocol::Parameter& parameter : kernel.parameters) x.attach(parameter);
}

void find_symbol(Exchange& x) {
  const Image* image = image_of(x.device, x.argument(0));
  const VariableSymbol* symbol = image ? image->variable(x.payload) : nullptr;
  if (!symbol) return x.refuse(protocol::kInvalidSymbol, "the program has no such device variable");
  x.reply.values = {symbol->address, symbol->variable->bytes};
}

void describe(Exchange& x) { x.attach(x.device.gpu.facts); }

void occupancy(Exchange& x) {
  if (x.argument(0) >= x.device.kernels.size()) return x.refuse(protocol::kInvalidFunction, "");
  const Kernel& kernel = x.device.kernels[x.argument(0)];
  x.reply.values[0] = x.device.gpu.blocks_per_sm(
      x.argument(1), kernel.static_shared_bytes + x.argument(2), kernel.registers);
}

void launch(Exchange& x) {
  Device& device = x.device;
  if (x.argument(0) >= device.kernels.size()) return x.refuse(protocol::kInvalidFunction, "");
  const Kernel& kernel = device.kernels[x.argument(0)];
  Grid grid = grid_of(x, kernel);
  const int number = x.call.launch = launch_number(x, grid);
  if (!check_limits(x, grid) || !x.check_stream(x.argument(8))) return;
  if (x.argument(9) != 0) grid.workspace = grid_workspace(device);
  x.spend(device.launch_call_seconds());
  if (device.fault != protocol::kSuccess) return x.enqueue(x.argument(8), Timeline::Compute, 0);

  const bool reused = device.settings.reuses_launches && device.launch_seconds[number] > 0;
  if (reused) ++device.trace.reused_launches;
  Uses uses;
  const double seconds = reused ? device.launch_seconds[number] : compute(x, grid, number, uses);
  // Each cooperative launch has a barrier of its own on hardware.
  std::erase_if(uses, [&](const Use& use) { return use.memory.address == grid.workspace; });
  x.order(x.argument(8), QueuedWork::Launch, std::move(uses), kernel.name);
  const double bytes =
      device.trace.profiles[device.profile_numbers.at(std::to_string(x.argument(0)))].cold_bytes;
  x.enqueue(
      x.argument(8), Timeline::Compute, seconds,
      device.gpu.share_of(device.trace.launches[number], grid.resident_blocks, bytes / seconds));
  device.kernels_done = std::max(device.kernels_done, x.call.end);
}

}  // namespace warpmark::vgpu::verbs
