#include "gpu/vgpu/run/calls.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kMostLocalBytes = uint64_t{512} << 10;
constexpr size_t kMostDepth = 1024;

uint64_t& frame_pointer(Warp& warp, unsigned lane) {
  return warp.lanes<uint64_t>(warp.kernel().frame_pointer)[lane];
}

uint64_t read_register(const Warp& warp, Register place, unsigned lane) {
  if (place.width == 0) return warp.predicate(place.slot);
  return place.width == 4 ? warp.lanes<uint32_t>(place.slot)[lane]
                          : warp.lanes<uint64_t>(place.slot)[lane];
}

void write_register(Warp& warp, Register place, unsigned lane, uint64_t value) {
  if (place.width == 0) warp.set_predicate(place.slot, static_cast<Mask>(value), lane_bit(lane));
  if (place.width == 4) warp.lanes<uint32_t>(place.slot)[lane] = static_cast<uint32_t>(value);
  if (place.width == 8) warp.lanes<uint64_t>(place.slot)[lane] = value;
}

void copy_spans(const std::byte* from_frame, const std::vector<FrameSpan>& from,
                std::byte* to_frame, const std::vector<FrameSpan>& to) {
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    std::copy_n(from_frame + from[i].offset, std::min(from[i].bytes, to[i].bytes),
                to_frame + to[i].offset);
  }
}

}  // namespace

std::byte* current_frame(Warp& warp, unsigned lane) {
  return warp.local[lane].data() + frame_pointer(warp, lane);
}

uint32_t enter_function(Warp& warp, const Op& call, unsigned lane) {
  const Kernel& kernel = warp.kernel();
  const uint64_t address = warp.lanes<uint64_t>(call.slots[0])[lane];
  const auto callee = std::ranges::find(kernel.functions, address, &DeviceFunction::address);
  if (callee >= kernel.functions.end() - 1) {
    abort_kernel(warp, call, lane, trace::Fault::WildAddress,
                 "called a pointer that is no device function");
  }
  const CallSite& site = kernel.call_sites[call.immediate];
  std::vector<Activation>& stack = warp.calls[lane];
  const uint64_t new_frame = frame_pointer(warp, lane) + site.caller_frame_bytes;
  if (stack.size() >= kMostDepth || new_frame + callee->frame_bytes > kMostLocalBytes) {
    abort_kernel(warp, call, lane, trace::Fault::StackOverflow, "ran out of stack");
  }

  Activation activation{&*callee, call.index, new_frame};
  if (std::ranges::find(stack, &*callee, &Activation::function) != stack.end()) {
    for (const Register place : callee->registers)
      activation.saved.push_back(read_register(warp, place, lane));
  }
  stack.push_back(std::move(activation));
  warp.local[lane].resize(new_frame + callee->frame_bytes, warp.grid().fresh_byte);
  copy_spans(current_frame(warp, lane), site.arguments, warp.local[lane].data() + new_frame,
             callee->parameters);
  frame_pointer(warp, lane) = new_frame;
  return callee->entry;
}

uint32_t leave_function(Warp& warp, unsigned lane) {
  const Activation activation = std::move(warp.calls[lane].back());
  warp.calls[lane].pop_back();
  const Kernel& kernel = warp.kernel();
  const CallSite& site = kernel.call_sites[kernel.ops[activation.call_pc].immediate];
  const std::byte* callee_frame = current_frame(warp, lane);
  frame_pointer(warp, lane) -= site.caller_frame_bytes;
  copy_spans(callee_frame, activation.function->results, current_frame(warp, lane), site.results);
  warp.local[lane].resize(frame_pointer(warp, lane) + site.caller_frame_bytes);
  for (size_t i = 0; i < activation.saved.size(); ++i) {
    write_register(warp, activation.function->registers[i], lane, activation.saved[i]);
  }
  return activation.call_pc + 1;
}

}  // namespace warpmark::vgpu
