#include <utility>

#include "gpu/vgpu/decode/float_steps.hpp"
#include "gpu/vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

bool is_quarter(const std::string& type) { return type.starts_with('e'); }
bool is_narrow(const std::string& type) { return is_half(type) || is_quarter(type); }

struct Conversion {
  std::string to;
  std::string from;
  FloatSteps steps;
  std::string whole;
  bool finite = false;

  void append(Emitter& out, Slot target, Slot value) const {
    std::string type = from;
    if (type == "f32") value = steps.prepare(out, value, type);
    if (is_narrow(type)) value = out.compute("_widen." + std::exchange(type, "f32"), {value});
    if (!whole.empty()) value = out.compute("_" + whole + "." + type, {value});

    if (is_narrow(to)) {
      const bool is_long = type == "u64" || type == "s64";
      steps.run(out, "_narrow." + to,
                {target, out.compute((is_long ? "_to_odd." : "cvt.f64.") + type, {value})});
    } else if (to == "tf32") {
      out.append("cvt." + steps.rounding + ".tf32." + type, {target, value});
    } else if (steps.saturate && !is_real(to) && !is_real(type)) {
      const std::string wide = type.substr(0, 1) + "64";
      out.append("cvt.sat." + to + "." + wide,
                 {target, out.compute("cvt." + wide + "." + type, {value})});
    } else {
      steps.run(out, "cvt." + to + "." + type, {target, value});
    }
    if (finite && !is_quarter(to)) out.append("_finite." + to, {target, target});
    FloatSteps{"", steps.flush && to == "f32", steps.saturate && is_real(to), steps.relu}.conclude(
        out, target, to);
  }
};

}  // namespace

void decode_conversion(Decoding& in) {
  if (Opcode(in.opcode).take("pack")) return decode_arithmetic(in);
  if (in.opcode.types.size() != 2) in.opcode.refuse();
  const std::string& to = in.opcode.types[0];
  const std::string& from = in.opcode.types[1];
  Conversion conversion{single_of(to), single_of(from), FloatSteps::take(in.opcode),
                        in.opcode.take_one_of({"rni", "rzi", "rmi", "rpi"}),
                        in.opcode.take("satfinite")};
  if (to == "tf32" && in.opcode.take("rna")) conversion.steps.rounding = "rna";
  in.opcode.expect_nothing_left();
  const Slot first = in.source(1, in.opcode.type(1));
  if (!is_pair(to)) return conversion.append(in.out, in.destination(0, in.opcode.type(0)), first);

  const Slot high = in.out.temporary();
  const Slot low = in.out.temporary();
  if (is_pair(from)) {
    conversion.append(in.out, high, half_of(in.out, first, 1, in.opcode.type(1).bytes * 4));
    conversion.append(in.out, low, first);
  } else {
    conversion.append(in.out, high, first);
    conversion.append(in.out, low, in.source(2, in.opcode.type(1)));
  }
  in.out.append(is_quarter(to) ? "_join.b16" : "_join.b32", {in.destination(0, kWord), low, high});
}

}  // namespace warpmark::vgpu
