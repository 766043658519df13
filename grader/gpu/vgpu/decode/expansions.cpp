// The figures are Hopper's, and hold roughly from Ampere on.
#include "gpu/vgpu/decode/expansions.hpp"

#include <algorithm>

#include "gpu/vgpu/decode/operands.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

constexpr double kArithmeticLatency = 4;
constexpr double kDoubleLatency = 8;
constexpr double kSpecialLatency = 18;
constexpr double kSharedLatency = 24;
constexpr double kCacheLatency = 33;
constexpr double kTextureLatency = 90;
constexpr double kTensorLatency = 29;
constexpr double kBranchLatency = 10;
/// Logic has a pipe that takes an instruction every other cycle. Sums and shifts may use another.
constexpr float kLogicCycles = 2;
constexpr float kSumCycles = 1;

Expansion on_unit(Unit unit, float instructions, float share, double latency = kArithmeticLatency) {
  return {{.unit = unit, .instructions = instructions, .on_unit = share}, latency};
}

/// Hardware has no instruction for an exact quotient or root; each is a short program.
Expansion exact_expansion(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (!contains(opcode, ".f"))
    return opcode.ends_with("64") ? on_unit(Unit::Integer, 70, 100, 280)
                                  : on_unit(Unit::Integer, 20, 26, 110);
  Expansion expansion =
      opcode.ends_with("f64")
          ? on_unit(Unit::Double, 32, 9, 120)
          : on_unit(Unit::Special, 10, is_one_of(instruction, {"div"}) ? 2 : 1, 60);
  expansion.branches = !contains(opcode, ".full");
  return expansion;
}

Expansion conversion_expansion(const std::string& opcode, Unit unit) {
  if (unit == Unit::Free) return on_unit(unit, opcode == "cvt.s64.s32" ? 0.7F : 0, 0, 0);
  if (contains(opcode, "64") || contains(opcode, "i."))
    return on_unit(Unit::Special, 1, 1, kSpecialLatency);
  // A short integer is first taken out of its word.
  const float steps = opcode.ends_with("u16") || opcode.ends_with("s16") ? 2 : 1;
  return on_unit(Unit::Integer, steps, opcode.ends_with("f16") ? 0 : steps * kLogicCycles);
}

Expansion integer_expansion(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  // The assembler fuses these with the addition of an address that follows them.
  if (opcode.starts_with("mul.wide") || opcode == "shl.b64") return on_unit(Unit::Integer, 0, 0, 0);
  const bool is_long = opcode.ends_with("64");
  if (is_one_of(instruction, {"mul", "mad"})) {
    return is_long ? on_unit(Unit::Integer, 3, 2, 3 * kArithmeticLatency)
                   : on_unit(Unit::Integer, 1, contains(opcode, ".hi") ? 3 : 0.5F);
  }
  // Half of the shifts are fused with a sum, and so are half of the sums of 64 bits.
  if (is_one_of(instruction, {"shl"})) return on_unit(Unit::Integer, 0.5F, kSumCycles / 2);
  if (is_one_of(instruction, {"add", "sub"}))
    return on_unit(Unit::Integer, is_long ? 1.5F : 1, kSumCycles);
  return on_unit(Unit::Integer, is_long ? 2 : 1, (is_long ? 2.F : 1) * kLogicCycles);
}

Expansion atomic_expansion(const ptx::Instruction& instruction, const Op& op,
                           const std::vector<RegisterUse>& uses) {
  Expansion expansion = on_unit(Unit::Memory, 1, 1, 2 * kSharedLatency);
  if (!is_one_of(instruction, {"atom", "red"}) || instruction.operands.size() < 2) return expansion;
  const ptx::Operand& value = instruction.operands.back();
  const ptx::Operand& address = instruction.operands[instruction.operands.size() - 2];
  const bool is_real = contains(instruction.opcode, ".f");
  const bool is_shared = op.space == ptx::Space::Shared;
  const bool has_one_address =
      address.items.size() == 1 && (address.items[0].kind != ptx::Operand::Register ||
                                    uses[address.items[0].value].spread != Spread::Varying);
  const bool counts = is_shared && value.kind == ptx::Operand::Integer && value.value == 1;
  if (is_real || (is_shared && op.bytes == 8 && !has_one_address)) {
    expansion.cost.collisions = Cost::Retry;
  } else if (has_one_address || counts) {
    expansion.cost.collisions = Cost::Combine;
    expansion.cost.instructions = has_one_address ? 5 : 1;
  }
  return expansion;
}

Expansion access_expansion(const ptx::Instruction& instruction, const Op& op, const OpNotes& notes,
                           const std::vector<RegisterUse>& uses) {
  if (op.access == AccessKind::Atomic) return atomic_expansion(instruction, op, uses);
  if (op.access == AccessKind::Store) return on_unit(Unit::Memory, 1, 1, 1);
  if (is_one_of(instruction, {"cp"})) {
    // An asynchronous copy does not pass through the registers.
    Expansion copy = on_unit(Unit::Memory, 1, 1, kCacheLatency);
    copy.cost.share_of_passes = op.space == ptx::Space::Global ? 0 : 1;
    return copy;
  }
  if (notes.access.is_texel) {
    Expansion fetch = on_unit(Unit::Memory, 2, 1, kTextureLatency);
    fetch.cost.share_of_passes = notes.cost.share_of_passes;
    return fetch;
  }
  return on_unit(Unit::Memory, 1, 1,
                 op.space == ptx::Space::Shared ? kSharedLatency : kCacheLatency);
}

Expansion plain_expansion(const ptx::Instruction& instruction, const Op& op, const OpNotes& notes,
                          const std::vector<RegisterUse>& uses) {
  const Unit unit = notes.unit;
  if (is_one_of(instruction, {"cvt"})) return conversion_expansion(instruction.opcode, unit);
  if (unit == Unit::Free) {
    const bool is_fetched =
        instruction.opcode.starts_with("ld.param") ||
        (is_one_of(instruction, {"mov"}) && instruction.operands.back().name.starts_with('%'));
    return on_unit(unit, is_fetched ? 1 : 0, 0, is_fetched ? kSharedLatency : 0);
  }
  if (is_one_of(instruction, {"div", "rem", "rcp", "sqrt"}) &&
      !contains(instruction.opcode, ".approx"))
    return exact_expansion(instruction);
  if (is_one_of(instruction, {"shfl", "match", "redux", "movmatrix"}))
    return on_unit(Unit::Shuffle, 1, 1, kSharedLatency);
  // Only its decoder knows the size of a matrix product.
  if (unit == Unit::Tensor) return on_unit(notes.cost.unit, 2, notes.cost.on_unit, kTensorLatency);
  if (unit == Unit::Memory) return access_expansion(instruction, op, notes, uses);
  if (op.control != Control::None)
    return on_unit(Unit::Control, 1, op.control == Control::Barrier ? 1 : 0, kBranchLatency);
  if (unit == Unit::Double) return on_unit(unit, 1, 1, kDoubleLatency);
  if (unit == Unit::Special) {
    // Without .ftz, a subnormal argument is scaled up and the result down again.
    const bool scales =
        !contains(instruction.opcode, ".ftz") && !is_one_of(instruction, {"sin", "cos"});
    return on_unit(unit, scales ? 4 : 1, 1,
                   kSpecialLatency + (scales ? 3 * kArithmeticLatency : 0));
  }
  if (unit == Unit::Single && !is_one_of(instruction, {"setp", "min", "max"}))
    return on_unit(unit, is_one_of(instruction, {"neg", "abs"}) ? 0 : 1, 1);
  return integer_expansion(instruction);
}

float flops_of(const ptx::Instruction& instruction) {
  const std::string type = instruction.opcode.substr(instruction.opcode.rfind('.') + 1);
  if (!type.starts_with('f') && !type.starts_with("bf")) return 0;
  const float values = type.ends_with("x2") ? 2 : 1;
  if (is_one_of(instruction, {"fma", "mad"})) return 2 * values;
  return is_one_of(instruction, {"add", "sub", "mul", "div", "sqrt", "rsqrt", "rcp"}) ? values : 0;
}

}  // namespace

Expansion expansion_of(const ptx::Instruction& instruction, const Op& op, const OpNotes& notes,
                       const std::vector<RegisterUse>& uses) {
  Expansion expansion = plain_expansion(instruction, op, notes, uses);
  Cost& cost = expansion.cost;
  cost.flops = notes.unit == Unit::Tensor ? notes.cost.flops : flops_of(instruction);
  const std::vector<size_t> written = registers_written(instruction);
  if (written.empty()) return expansion;
  cost.is_hoisted = uses[written[0]].is_fixed;
  // A warp has a separate pipe for the integers that all its lanes share.
  if (cost.unit == Unit::Integer && uses[written[0]].spread != Spread::Varying) cost.on_unit /= 2;
  return expansion;
}

}  // namespace warpmark::vgpu
