#include "gpu/vgpu/decode/costs.hpp"

#include <algorithm>

#include "gpu/vgpu/decode/operands.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

/// Latencies are cycles until a result can be used, and hold roughly from Ampere to Hopper.
constexpr double kArithmeticLatency = 4;
constexpr double kDoubleLatency = 8;
constexpr double kSpecialLatency = 18;
constexpr double kOnChipLatency = 24;
constexpr double kTensorLatency = 29;
constexpr double kBranchLatency = 10;

struct Expansion {
  Unit unit = Unit::Free;
  float instructions = 1;
  float on_unit = 1;
  double latency = kArithmeticLatency;
};

/// Hardware has no instruction for an exact quotient or root; each is a short program.
Expansion expansion_of(const ptx::Instruction& instruction, const Op& op, Unit unit) {
  const std::string& opcode = instruction.opcode;
  if (unit == Unit::Free) return {unit, 0, 0, 0};
  if (is_one_of(instruction, {"div", "rem", "rcp", "sqrt"}) && !contains(opcode, ".approx")) {
    if (opcode.ends_with("f64")) return {Unit::Double, 32, 9, 120};
    if (opcode.ends_with("f32"))
      return {unit, is_one_of(instruction, {"div"}) ? 17.F : 12.F, 1, 55};
    return opcode.ends_with("64") ? Expansion{Unit::Integer, 70, 70, 280}
                                  : Expansion{Unit::Integer, 22, 26, 110};
  }
  if (is_one_of(instruction, {"shfl", "match", "redux", "movmatrix"}))
    return {Unit::Shuffle, 1, 1, kOnChipLatency};
  if (op.control != Control::None)
    return {Unit::Control, 1, op.control == Control::Barrier ? 1.F : 0.F, kBranchLatency};
  if (unit == Unit::Memory)
    return {unit, 1, 1, op.access == AccessKind::Store ? 1 : kOnChipLatency};
  if (unit == Unit::Special) return {unit, 1, 1, kSpecialLatency};
  if (unit == Unit::Double) return {unit, 1, 1, kDoubleLatency};
  // The assembler fuses mul.wide with the addition that follows it.
  if (opcode.starts_with("mul.wide")) return {unit, 0, 0, 0};
  if (is_one_of(instruction, {"mul", "mad"}) && opcode.ends_with("64"))
    return {unit, 3, 3, 3 * kArithmeticLatency};
  return {unit};
}

float flops_of(const ptx::Instruction& instruction) {
  const std::string type = instruction.opcode.substr(instruction.opcode.rfind('.') + 1);
  if (!type.starts_with('f') && !type.starts_with("bf")) return 0;
  const float values = type.ends_with("x2") ? 2 : 1;
  if (is_one_of(instruction, {"fma", "mad"})) return 2 * values;
  return is_one_of(instruction, {"add", "sub", "mul", "div", "sqrt", "rsqrt", "rcp"}) ? values : 0;
}

}  // namespace

void CostEstimator::begin_block() {
  floor_ = now_;
  issued_ = now_.cycles;
  windows_.clear();
}

/// The assembler turns loads of neighbouring words into one of 16 bytes, if it knows them aligned.
bool CostEstimator::merges_with_earlier_load(const ptx::Instruction& instruction, const Op& op) {
  if (op.space != ptx::Space::Shared || !is_one_of(instruction, {"ld"}) || op.bytes < 4 || op.polls)
    return false;
  const ptx::Operand& base = instruction.operands[1].items[0];
  if (base.kind == ptx::Operand::Register && uses_[base.value].zero_bits < 4) return false;
  return !windows_.emplace(base.value * 16 + base.kind, op.immediate >> 4).second;
}

void CostEstimator::add(const ptx::Instruction& instruction, std::span<const Op> ops,
                        std::span<OpNotes> notes) {
  if (ops.empty()) return;
  OpNotes& main = *std::ranges::max_element(notes, {}, &OpNotes::unit);
  const Op& op = ops[&main - notes.data()];
  Expansion expansion = expansion_of(instruction, op, main.unit);
  Cost& cost = main.cost;
  // Only its decoder knows the size of a matrix product.
  const bool is_product = main.unit == Unit::Tensor;
  if (is_product) expansion = {cost.unit, 1, cost.on_unit, kTensorLatency};
  if (merges_with_earlier_load(instruction, op)) {
    expansion.instructions = expansion.on_unit = 0;
    // Four words that a whole warp shares take two passes.
    cost.shared_share = 1.F / 3;
  }
  // In shared memory, a floating-point atomic is a loop around a compare-and-swap.
  const bool is_real = contains(instruction.opcode, ".f");
  if (op.access == AccessKind::Atomic && is_real) cost.shared_share = 3.5;
  const auto counts_or_has_one_address = [&] {
    const ptx::Operand& value = instruction.operands.back();
    const ptx::Operand& address = instruction.operands[instruction.operands.size() - 2];
    return (value.kind == ptx::Operand::Integer && value.value == 1) ||
           (address.items.size() == 1 && address.items[0].kind != ptx::Operand::Register);
  };
  cost.combines_lanes = is_one_of(instruction, {"atom", "red"}) && !is_real &&
                        (op.space != ptx::Space::Shared || counts_or_has_one_address());

  Time start = floor_;
  for (const size_t read : registers_read(instruction))
    start = {std::max(start.cycles, values_[read].cycles),
             std::max(start.trips, values_[read].trips)};
  const bool goes_far =
      op.bytes > 0 && (op.space == ptx::Space::Global || op.space == ptx::Space::Generic);
  const Time done{start.cycles + expansion.latency, start.trips + (goes_far ? 1 : 0)};
  for (const size_t written : registers_written(instruction)) values_[written] = done;

  const Time before = now_;
  issued_ += expansion.instructions;
  now_ = {std::max({now_.cycles, issued_, start.cycles}), std::max(now_.trips, start.trips)};
  if (expansion.unit == Unit::Control) {
    now_.cycles += expansion.latency;
    begin_block();
  } else if (op.bytes > 0 && op.access != AccessKind::Load && main.unit != Unit::Free) {
    // A later load may be of the same address, so it stays behind the store.
    if (goes_far) {
      floor_.trips = now_.trips;
    } else {
      floor_.cycles = now_.cycles;
      windows_.clear();
    }
  }
  cost = {expansion.unit,
          expansion.instructions,
          expansion.on_unit,
          static_cast<float>(now_.cycles - before.cycles),
          static_cast<float>(now_.trips - before.trips),
          is_product ? cost.flops : flops_of(instruction),
          cost.shared_share,
          cost.combines_lanes};
}

}  // namespace warpmark::vgpu
