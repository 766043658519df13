#include <algorithm>
#include <cstring>
#include <span>

#include "vgpu/model/timing.hpp"
#include "vgpu/runtime/verbs.hpp"

namespace warpmark::vgpu::verbs {
namespace {

using trace::CallKind;
using trace::MemoryKind;
using trace::Refusal;

/// The host's share of an asynchronous copy or fill.
constexpr double kEnqueueSeconds = 2e-6;
constexpr double kAllocationSeconds = 1e-4;
constexpr uint64_t kMostPinnedBytes = uint64_t{1} << 38;
/// Pages that are never touched cost nothing, and a generous allocation should stay that cheap.
constexpr uint64_t kMostPoisonedBytes = 16 << 20;

/// One side of a copy.
struct Side {
  uint64_t address = 0;
  const Region* region = nullptr;
  wire::Memory memory = wire::Memory::Pageable;
  /// It points near an allocation, but into none.
  bool stray = false;

  DefinedBytes* defined() const { return region ? region->defined.get() : nullptr; }
  uint64_t offset() const { return address - region->address; }
  bool on_device() const {
    return memory == wire::Memory::Device || memory == wire::Memory::Managed;
  }
  bool overruns(uint64_t bytes) const {
    return stray || (region && !region->covers(address, bytes));
  }
};

Side side_at(const Device& device, uint64_t address) {
  Side side{address, device.memory.find(address)};
  if (side.region) {
    side.memory = wire::Memory::Device;
    if (side.region->kind == MemoryKind::Pinned) side.memory = wire::Memory::Pinned;
    if (side.region->kind == MemoryKind::Managed) side.memory = wire::Memory::Managed;
    return side;
  }
  side.stray = device.memory.nearest(address) != nullptr;
  const auto after = device.pinned_ranges.upper_bound(address);
  if (after != device.pinned_ranges.begin() &&
      address - std::prev(after)->first < std::prev(after)->second) {
    side.memory = wire::Memory::Pinned;
  }
  return side;
}

/// CUDA goes by the pointers, and objects only to pageable memory where the device was named.
bool direction_fits(wire::Direction direction, const Side& target, const Side& source) {
  using enum wire::Direction;
  const bool needs_target = direction == HostToDevice || direction == DeviceToDevice;
  const bool needs_source = direction == DeviceToHost || direction == DeviceToDevice;
  return !(needs_target && target.memory == wire::Memory::Pageable) &&
         !(needs_source && source.memory == wire::Memory::Pageable);
}

CallKind kind_of_copy(const Side& target, const Side& source) {
  if (target.on_device()) return source.on_device() ? CallKind::DeviceCopy : CallKind::Upload;
  return source.on_device() ? CallKind::Download : CallKind::Other;
}

/// From the first byte of the rows to the last; more than any allocation if they overlap or wrap.
uint64_t span_of(const wire::Box& box, uint64_t width, wire::Box::Pitch pitch) {
  uint64_t span = width;
  for (const auto& [count, step] :
       {std::pair(box.height, pitch.row), std::pair(box.depth, pitch.slice)}) {
    if (count == 1) continue;
    if (step < span || count > wire::kSharedBytes / step) return UINT64_MAX;
    span += (count - 1) * step;
  }
  return span;
}

/// Refuses rows that reach past their allocation, and records how far they reach.
bool check_span(Exchange& x, const Side& side, uint64_t span) {
  if (!side.overruns(span)) return true;
  x.call.bytes = span;
  x.refuse(wire::kInvalidValue, Refusal::Overrun);
  return false;
}

/// Every write of a copy or a fill into an allocation gets its bytes here.
std::span<std::byte> bytes_to_write(const Side& target, uint64_t offset, uint64_t bytes) {
  if (DefinedBytes* defined = target.defined()) defined->define(target.offset() + offset, bytes);
  return {target.region->at(target.address + offset), bytes};
}

/// A copy passes on which of its bytes were never written.
void follow_unwritten(Exchange& x, const Side& target, const Side& source, const wire::Box& box,
                      uint64_t row) {
  if (!source.defined()) return;
  const uint64_t from = source.offset() + box.offset_of(row, box.source);
  if (target.defined()) {
    target.defined()->copy(target.offset() + box.offset_of(row, box.target), *source.defined(),
                           from, x.argument(2));
  } else if (!target.on_device()) {
    x.call.unwritten_bytes += source.defined()->count_undefined(from, x.argument(2));
  }
}

void move_bytes(Exchange& x, const Side& target, const Side& source, const wire::Box& box) {
  using enum wire::Streaming;
  x.reply.values[0] = static_cast<uint64_t>(target.region ? (source.region ? None : ToDevice)
                                                          : (source.region ? ToHost : LeftToHost));
  if (!target.region && !source.region) return;
  const uint64_t width = x.argument(2);
  for (uint64_t row = 0; row < box.rows(); ++row) {
    std::byte* const to = target.region
                              ? bytes_to_write(target, box.offset_of(row, box.target), width).data()
                              : nullptr;
    std::byte* const from = source.region
                                ? source.region->at(source.address + box.offset_of(row, box.source))
                                : nullptr;
    follow_unwritten(x, target, source, box, row);
    if (to && from) {
      std::memmove(to, from, width);
    } else {
      x.streamed.push_back({to ? to : from, width});
    }
  }
}

void fill_row(std::span<std::byte> row, uint64_t value, uint64_t value_bytes) {
  if (value_bytes == 1) {
    std::memset(row.data(), static_cast<int>(value), row.size());
    return;
  }
  for (uint64_t at = 0; at < row.size(); at += value_bytes)
    std::memcpy(&row[at], &value, value_bytes);
}

/// Waits for the device, unless the call is ordered in a stream. False if it was refused.
bool order_release(Exchange& x) {
  if (x.argument(2) != 0) return x.check_stream(x.argument(3));
  x.device.timeline.wait_until(x.device.timeline.device_done());
  return true;
}

void enqueue_transfer(Exchange& x, uint64_t stream, bool pinned) {
  const bool upload = x.call.kind == CallKind::Upload;
  const trace::Slowdown& slowdown = x.device.settings.slowdown;
  x.spend(kEnqueueSeconds * (upload ? slowdown.upload : slowdown.download));
  x.enqueue(stream, upload ? Timeline::Upload : Timeline::Download,
            link_seconds(x.device.gpu, x.call.bytes, upload, pinned));
}

void enqueue_on_device(Exchange& x, uint64_t stream, uint64_t traffic) {
  x.spend(kEnqueueSeconds * x.device.settings.slowdown.compute);
  const double seconds = device_seconds(x.device.gpu, traffic);
  // It leaves to other streams the bandwidth that it does not use.
  const double share = static_cast<double>(traffic) / x.device.gpu.dram.bandwidth / seconds;
  x.enqueue(stream, Timeline::Compute, seconds, std::min(share, 1.0));
}

}  // namespace

void allocate(Exchange& x) {
  const auto memory = static_cast<wire::Memory>(x.argument(0));
  const uint64_t bytes = x.call.bytes = x.argument(1);
  const bool in_stream = x.argument(2) != 0;
  if ((in_stream && !x.check_stream(x.argument(3))) || bytes == 0) return;
  MemoryKind kind = MemoryKind::Device;
  if (memory == wire::Memory::Pinned) kind = MemoryKind::Pinned;
  if (memory == wire::Memory::Managed) kind = MemoryKind::Managed;
  const uint64_t total = x.device.gpu.facts.memory_bytes;
  const uint64_t most = kind == MemoryKind::Pinned
                            ? kMostPinnedBytes
                            : total - std::min(total, x.device.memory.used_bytes());
  const Region* region = bytes <= most ? x.device.memory.allocate(kind, bytes) : nullptr;
  if (!region) return x.refuse(wire::kOutOfMemory);
  if (x.device.settings.poisons_memory && kind == MemoryKind::Device)
    std::fill_n(region->data, std::min(bytes, kMostPoisonedBytes), kPoison);
  if (x.argument(4) <= x.argument(5))
    x.device.memory.set_rows(region->address, x.argument(4), x.argument(5));
  x.reply.values[0] = x.call.target = region->address;
  x.spend(in_stream ? kEnqueueSeconds : kAllocationSeconds);
}

void free(Exchange& x) {
  Device& device = x.device;
  const uint64_t address = x.call.target = x.argument(1);
  if (address == 0) return;
  const Region* region = device.memory.find(address);
  const bool as_pinned = static_cast<wire::Memory>(x.argument(0)) == wire::Memory::Pinned;
  if (!region || region->address != address || region->kind == MemoryKind::Variable ||
      as_pinned != (region->kind == MemoryKind::Pinned)) {
    return x.refuse(wire::kInvalidValue);
  }
  if (!order_release(x)) return;
  if (region->kind != MemoryKind::Device) x.reply.values[0] = region->bytes;
  device.memory.release(address);
}

void pin(Exchange& x) {
  if (x.argument(0) == 0 || x.argument(1) == 0) return x.refuse(wire::kInvalidValue);
  if (side_at(x.device, x.argument(0)).memory != wire::Memory::Pageable)
    return x.refuse(wire::kAlreadyRegistered);
  x.device.pinned_ranges[x.argument(0)] = x.argument(1);
}

void unpin(Exchange& x) {
  if (x.device.pinned_ranges.erase(x.argument(0)) == 0) x.refuse(wire::kNotRegistered);
}

void classify(Exchange& x) {
  x.reply.values[0] = static_cast<uint64_t>(side_at(x.device, x.argument(0)).memory);
}

void free_memory(Exchange& x) {
  const uint64_t total = x.device.gpu.facts.memory_bytes;
  x.reply.values = {total - std::min(total, x.device.memory.used_bytes()), total};
}

void limit_heap(Exchange& x) {
  x.device.memory.heap_limit = std::min(x.argument(0), x.device.gpu.facts.memory_bytes);
}

void copy(Exchange& x) {
  const Side target = side_at(x.device, x.call.target = x.argument(0));
  const Side source = side_at(x.device, x.call.source = x.argument(1));
  const wire::Box box = wire::Box::unpacked(x.payload);
  const uint64_t width = x.argument(2);
  const uint64_t bytes = x.call.bytes = width * box.rows();
  const auto direction = static_cast<wire::Direction>(x.argument(3));
  const uint64_t stream = x.argument(4);
  x.call.kind = kind_of_copy(target, source);
  if (direction > wire::Direction::Any) return x.refuse(wire::kInvalidDirection);
  if (!x.check_stream(stream) || bytes == 0) return;
  if (!check_span(x, target, span_of(box, width, box.target)) ||
      !check_span(x, source, span_of(box, width, box.source)))
    return;
  if (target.address == 0 || source.address == 0) return x.refuse(wire::kInvalidValue);
  if (!direction_fits(direction, target, source))
    return x.refuse(wire::kInvalidValue, Refusal::WrongDirection);

  move_bytes(x, target, source, box);
  const bool pageable =
      target.memory == wire::Memory::Pageable || source.memory == wire::Memory::Pageable;
  if (x.call.kind == CallKind::Upload || x.call.kind == CallKind::Download) {
    enqueue_transfer(x, stream, !pageable);
  } else {
    enqueue_on_device(x, stream, 2 * bytes);
  }
  const bool asynchronous = x.argument(5) != 0 || x.call.kind == CallKind::DeviceCopy;
  if (x.request.in_graph == 0 && (pageable || !asynchronous))
    x.device.timeline.wait_until(x.call.end);
}

void fill(Exchange& x) {
  const Side target = side_at(x.device, x.call.target = x.argument(0));
  const wire::Box box = wire::Box::unpacked(x.payload);
  const uint64_t width = x.argument(2);
  const uint64_t bytes = x.call.bytes = width * box.rows();
  const uint64_t value_bytes = x.argument(4);
  if (!x.check_stream(x.argument(3)) || bytes == 0) return;
  if (!check_span(x, target, span_of(box, width, box.target))) return;
  if (!target.region || value_bytes == 0 || value_bytes > 4 || width % value_bytes != 0)
    return x.refuse(wire::kInvalidValue);
  for (uint64_t row = 0; row < box.rows(); ++row)
    fill_row(bytes_to_write(target, box.offset_of(row, box.target), width), x.argument(1),
             value_bytes);
  enqueue_on_device(x, x.argument(3), bytes);
}

void prefetch(Exchange& x) {
  const Side side = side_at(x.device, x.call.source = x.call.target = x.argument(0));
  x.call.bytes = x.argument(1);
  const bool to_device = x.argument(2) != 0;
  x.call.kind = to_device ? CallKind::Upload : CallKind::Download;
  if (!x.check_stream(x.argument(3))) return;
  if (side.memory != wire::Memory::Managed || !side.region) return x.refuse(wire::kInvalidValue);
  if (side.overruns(x.call.bytes)) return x.refuse(wire::kInvalidValue, Refusal::Overrun);
  if (to_device) {
    x.device.migrated.insert(side.region->index);
  } else {
    x.device.migrated.erase(side.region->index);
  }
  enqueue_transfer(x, x.argument(3), true);
}

void reset(Exchange& x) {
  Device& device = x.device;
  device.timeline.wait_until(device.timeline.device_done());
  device.fault = wire::kSuccess;
  for (const auto& [address, region] : device.memory.regions()) {
    if (region.kind == MemoryKind::Device) device.memory.release(address);
  }
}

}  // namespace warpmark::vgpu::verbs
