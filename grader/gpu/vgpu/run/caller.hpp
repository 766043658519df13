#pragma once

#include <cstring>

#include "gpu/vgpu/run/calls.hpp"
#include "gpu/vgpu/run/lane_access.hpp"

namespace warpmark::vgpu {

inline constexpr size_t kMostStringBytes = 4096;

/// A caller is a thread in a function that the driver supplies.
struct Caller {
  Warp& warp;
  const Op& op;
  unsigned lane;

  const CallSite& site() const { return warp.kernel().call_sites[op.immediate]; }

  uint64_t argument(size_t index) const {
    const FrameSpan span = site().arguments[index];
    uint64_t value = 0;
    std::memcpy(&value, current_frame(warp, lane) + span.offset, std::min(span.bytes, 8U));
    return value;
  }

  void set_result(uint64_t value) const {
    for (const FrameSpan span : site().results) {
      std::memcpy(current_frame(warp, lane) + span.offset, &value, std::min(span.bytes, 8U));
    }
  }

  template <class T>
  void write(uint64_t address, T value) const {
    if (std::byte* bytes = peek(warp, lane, address, sizeof value);
        bytes && address - kParamWindow >= kWindowBytes)
      std::memcpy(bytes, &value, sizeof value);
  }

  template <class T>
  T read(uint64_t address) const {
    T value{};
    if (const std::byte* bytes = peek(warp, lane, address, sizeof value))
      std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  std::string string_at(uint64_t address) const {
    if (address == 0) return "(null)";
    std::string text;
    while (text.size() < kMostStringBytes && read<char>(address) != 0)
      text += read<char>(address++);
    return text;
  }
};

}  // namespace warpmark::vgpu
