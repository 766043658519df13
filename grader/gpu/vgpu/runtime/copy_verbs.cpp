#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "gpu/vgpu/model/timing.hpp"
#include "gpu/vgpu/runtime/verbs.hpp"

namespace warpmark::vgpu::verbs {
namespace {

using trace::CallKind;
using trace::MemoryKind;
using trace::Refusal;

/// Up to this size, a pageable upload travels with its command. A larger one is staged: the call
/// waits for the stream's earlier work, and returns while the last piece is on its way.
constexpr uint64_t kUnstagedBytes = 64 << 10;

struct Side {
  uint64_t address = 0;
  const Region* region = nullptr;
  protocol::Memory memory = protocol::Memory::Pageable;
  /// A stray address points near an allocation, but into none.
  bool stray = false;

  DefinedBytes* defined() const { return region ? region->defined.get() : nullptr; }
  uint64_t offset() const { return address - region->address; }
  bool on_device() const {
    return memory == protocol::Memory::Device || memory == protocol::Memory::Managed;
  }
  bool overruns(uint64_t bytes) const {
    return stray || (region && !region->covers(address, bytes));
  }
};

Side side_at(const Device& device, uint64_t address) {
  Side side{address, device.memory.find(address)};
  if (side.region) {
    side.memory = protocol::Memory::Device;
    if (side.region->kind == MemoryKind::Pinned) side.memory = protocol::Memory::Pinned;
    if (side.region->kind == MemoryKind::Managed) side.memory = protocol::Memory::Managed;
    return side;
  }
  side.stray = device.memory.nearest(address) != nullptr;
  if (device.pinned_range_at(address).bytes > 0) side.memory = protocol::Memory::Pinned;
  return side;
}

/// CUDA goes by the pointers, and objects only to pageable memory where the device was named.
bool direction_fits(protocol::Direction direction, const Side& target, const Side& source) {
  using enum protocol::Direction;
  const bool needs_target = direction == HostToDevice || direction == DeviceToDevice;
  const bool needs_source = direction == DeviceToHost || direction == DeviceToDevice;
  return !(needs_target && target.memory == protocol::Memory::Pageable) &&
         !(needs_source && source.memory == protocol::Memory::Pageable);
}

CallKind kind_of_copy(const Side& target, const Side& source) {
  if (target.on_device()) return source.on_device() ? CallKind::DeviceCopy : CallKind::Upload;
  return source.on_device() ? CallKind::Download : CallKind::Other;
}

/// The span reaches from the first row to the last. It is UINT64_MAX if rows overlap or wrap.
uint64_t span_of(const protocol::Box& box, uint64_t width, protocol::Box::Pitch pitch) {
  uint64_t span = width;
  for (const auto& [count, step] :
       {std::pair(box.height, pitch.row), std::pair(box.depth, pitch.slice)}) {
    if (count == 1) continue;
    if (step < span || count > protocol::kSharedBytes / step) return UINT64_MAX;
    span += (count - 1) * step;
  }
  return span;
}

bool check_span(Exchange& x, const Side& side, uint64_t span) {
  if (!side.overruns(span)) return true;
  x.call.bytes = span;
  x.refuse(protocol::kInvalidValue,
           side.stray ? "it starts outside its allocation, or in one that was freed"
                      : fmt::format("it spans {} bytes, and its allocation has {} from there on",
                                    span, side.region->bytes - side.offset()),
           Refusal::Overrun);
  return false;
}

/// A real GPU cannot know where a malloc block ends, so an overrun is reported but not refused.
void check_host_block(Exchange& x, const Side& side, uint64_t span, size_t argument) {
  const trace::Allocation block{x.argument(argument), x.argument(argument + 1)};
  if (side.region || !block.holds(side.address)) return;
  x.call.host_block = block.address;
  x.call.host_block_bytes = block.bytes;
  const uint64_t room = block.address + block.bytes - side.address;
  if (span <= room) return;
  x.device.report(
      {trace::HostFault::Overrun, x.call.stack, -1,
       fmt::format(
           "This copy spans {} bytes on the host, and its array there has {} from that place on.",
           span, room),
       "Sizes in malloc and in a copy are bytes, offsets on a pointer are elements, and the last "
       "piece may be shorter."});
}

void add_use(const Exchange& x, Uses& uses, Use::Way way, const Side& side,
             const protocol::Box& box, protocol::Box::Pitch pitch) {
  if (side.memory == protocol::Memory::Pageable || x.device.settings.fast) return;
  Use& use = uses.emplace_back(Use{x.device.pinned_range_at(side.address), way});
  if (side.region) use.memory = *side.region;
  for (uint64_t row = 0; row < box.rows(); ++row) {
    const uint64_t begin = side.address + box.offset_of(row, pitch);
    use.bytes.append({begin, begin + x.argument(2)});
  }
}

/// The host waits in the same cases as it does with a real GPU.
void order_copy(Exchange& x, const Side& target, const Side& source, const protocol::Box& box) {
  using enum protocol::Memory;
  const uint64_t stream = x.argument(4);
  const bool is_called = x.request.in_graph == 0;
  const bool blocks = x.argument(5) == 0
                          ? target.memory != Device || source.memory != Device
                          : target.memory == Pageable || x.call.kind == CallKind::Other;
  const bool is_staged =
      source.memory == Pageable && target.memory == Device && x.call.bytes > kUnstagedBytes;
  StreamOrder& order = x.device.races.order;
  if (is_called && is_staged) order.host_waits(order.advance(stream));
  Uses uses;
  add_use(x, uses, Use::Read, source, box, box.source);
  add_use(x, uses, Use::Write, target, box, box.target);
  x.order(stream, is_called && blocks && is_staged ? QueuedWork::LateUpload : QueuedWork::Copy,
          std::move(uses));
  if (is_called && blocks && !is_staged) order.host_waits_for_stream(stream);
  if (is_called && (blocks || source.memory == Pageable)) x.device.timeline.wait_until(x.call.end);
}

std::span<std::byte> bytes_to_write(const Side& target, uint64_t offset, uint64_t bytes) {
  if (DefinedBytes* defined = target.defined()) defined->define(target.offset() + offset, bytes);
  return {target.region->at(target.address + offset), bytes};
}

void follow_unwritten(Exchange& x, const Side& target, const Side& source, const protocol::Box& box,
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

void move_bytes(Exchange& x, const Side& target, const Side& source, const protocol::Box& box) {
  using enum protocol::Streaming;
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
  // The operation leaves the bandwidth that it does not use to other streams.
  const double share = static_cast<double>(traffic) / x.device.gpu.dram.bandwidth / seconds;
  x.enqueue(stream, Timeline::Compute, seconds, std::min(share, 1.0));
}

}  // namespace

void classify(Exchange& x) {
  x.reply.values[0] = static_cast<uint64_t>(side_at(x.device, x.argument(0)).memory);
}

void copy(Exchange& x) {
  const Side target = side_at(x.device, x.call.target = x.argument(0));
  const Side source = side_at(x.device, x.call.source = x.argument(1));
  const protocol::Box box = protocol::Box::unpacked(x.payload);
  const uint64_t width = x.argument(2);
  const uint64_t bytes = x.call.bytes = width * box.rows();
  const auto direction = static_cast<protocol::Direction>(x.argument(3));
  const uint64_t stream = x.argument(4);
  x.call.kind = kind_of_copy(target, source);
  if (direction > protocol::Direction::Any)
    return x.refuse(protocol::kInvalidDirection, "its direction is no cudaMemcpyKind");
  if (!x.check_stream(stream) || bytes == 0) return;
  const uint64_t target_span = span_of(box, width, box.target);
  const uint64_t source_span = span_of(box, width, box.source);
  if (!check_span(x, target, target_span) || !check_span(x, source, source_span)) return;
  if (target.address == 0 || source.address == 0)
    return x.refuse(protocol::kInvalidValue, "one of its pointers is null");
  if (std::max(target_span, source_span) == UINT64_MAX && box.rows() > 1)
    return x.refuse(protocol::kInvalidValue, "its rows overlap");
  if (!direction_fits(direction, target, source))
    return x.refuse(protocol::kInvalidValue,
                    "its direction does not fit its pointers, of which the target comes first",
                    Refusal::WrongDirection);
  x.call.has_gaps = target_span != bytes || source_span != bytes;
  check_host_block(x, target, target_span, 6);
  check_host_block(x, source, source_span, 8);

  move_bytes(x, target, source, box);
  const bool pageable =
      target.memory == protocol::Memory::Pageable || source.memory == protocol::Memory::Pageable;
  if (x.call.kind == CallKind::Upload || x.call.kind == CallKind::Download) {
    enqueue_transfer(x, stream, !pageable);
  } else {
    enqueue_on_device(x, stream, 2 * bytes);
  }
  order_copy(x, target, source, box);
}

void fill(Exchange& x) {
  const Side target = side_at(x.device, x.call.target = x.argument(0));
  const protocol::Box box = protocol::Box::unpacked(x.payload);
  const uint64_t width = x.argument(2);
  const uint64_t bytes = x.call.bytes = width * box.rows();
  const uint64_t value_bytes = x.argument(4);
  if (!x.check_stream(x.argument(3)) || bytes == 0) return;
  if (!check_span(x, target, span_of(box, width, box.target))) return;
  if (!target.region) return x.refuse(protocol::kInvalidValue, "its pointer is no device pointer");
  if (value_bytes == 0 || value_bytes > 4 || width % value_bytes != 0)
    return x.refuse(protocol::kInvalidValue, "its size is no multiple of its value's");
  for (uint64_t row = 0; row < box.rows(); ++row)
    fill_row(bytes_to_write(target, box.offset_of(row, box.target), width), x.argument(1),
             value_bytes);
  enqueue_on_device(x, x.argument(3), bytes);
  Uses uses;
  add_use(x, uses, Use::Write, target, box, box.target);
  x.order(x.argument(3), QueuedWork::Fill, std::move(uses));
}

void prefetch(Exchange& x) {
  const Side side = side_at(x.device, x.call.source = x.call.target = x.argument(0));
  x.call.bytes = x.argument(1);
  const bool to_device = x.argument(2) != 0;
  x.call.kind = to_device ? CallKind::Upload : CallKind::Download;
  if (!x.check_stream(x.argument(3))) return;
  if (side.memory != protocol::Memory::Managed || !side.region)
    return x.refuse(protocol::kInvalidValue, "its memory is not from cudaMallocManaged");
  if (!check_span(x, side, x.call.bytes)) return;
  if (to_device) {
    x.device.migrated.insert(side.region->index);
  } else {
    x.device.migrated.erase(side.region->index);
  }
  enqueue_transfer(x, x.argument(3), true);
  x.order(x.argument(3), QueuedWork::Copy, {});
}

}  // namespace warpmark::vgpu::verbs
