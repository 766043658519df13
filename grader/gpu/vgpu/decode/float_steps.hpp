#pragma once

#include <string>
#include <vector>

#include "gpu/vgpu/decode/emitter.hpp"

namespace warpmark::vgpu {

inline bool is_half(const std::string& type) {
  return type.starts_with("f16") || type.starts_with("bf16");
}
inline bool is_real(const std::string& type) { return type.starts_with('f') || is_half(type); }
inline bool is_pair(const std::string& type) { return type.ends_with("x2"); }
inline std::string single_of(const std::string& type) { return type.substr(0, type.find('x')); }

/// `which` is 0 for the low half and 1 for the high one. Rows on halves read the low bits only.
Slot half_of(Emitter& out, Slot pair, int which, unsigned bits = 16);

/// These modifiers become separate steps before and after a floating-point operation.
struct FloatSteps {
  std::string rounding;
  bool flush = false;
  bool saturate = false;
  bool relu = false;

  static FloatSteps take(Opcode& opcode);

  Slot prepare(Emitter& out, Slot slot, const std::string& type) const;
  void run(Emitter& out, const std::string& key, const std::vector<Slot>& slots) const;
  void conclude(Emitter& out, Slot slot, const std::string& type) const;
};

}  // namespace warpmark::vgpu
