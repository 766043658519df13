#include "gpu/vgpu/decode/float_steps.hpp"

namespace warpmark::vgpu {

Slot half_of(Emitter& out, Slot pair, int which, unsigned bits) {
  return which == 0 ? pair : out.compute("shr.b32", {pair, out.constant(bits, kWord)});
}

FloatSteps FloatSteps::take(Opcode& opcode) {
  return {opcode.take_one_of({"rn", "rz", "rm", "rp"}), opcode.take("ftz"), opcode.take("sat"),
          opcode.take("relu")};
}

Slot FloatSteps::prepare(Emitter& out, Slot slot, const std::string& type) const {
  return flush && is_real(type) ? out.compute("_flush." + type, {slot}) : slot;
}

void FloatSteps::run(Emitter& out, const std::string& key, const std::vector<Slot>& slots) const {
  const bool directed = !rounding.empty() && rounding != "rn";
  if (directed) out.append("_round." + rounding, {});
  out.append(key, slots);
  if (directed) out.append("_round.rn", {});
}

void FloatSteps::conclude(Emitter& out, Slot slot, const std::string& type) const {
  if (flush) out.append("_flush." + type, {slot, slot});
  if (saturate) out.append("_saturate." + type, {slot, slot});
  if (relu) out.append("_relu." + type, {slot, slot});
}

}  // namespace warpmark::vgpu
