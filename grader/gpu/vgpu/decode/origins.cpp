#include "gpu/vgpu/decode/origins.hpp"

#include <algorithm>
#include <bit>

#include "gpu/vgpu/decode/operands.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

constexpr int kMostZeroBits = 4;

bool is_array(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Variable ||
         (operand.kind == ptx::Operand::Name && !operand.name.starts_with('%'));
}

int zero_bits_of(const ptx::Instruction& instruction, const std::vector<RegisterUse>& uses) {
  const auto of = [&](size_t index) {
    if (index >= instruction.operands.size()) return 0;
    const ptx::Operand& operand = instruction.operands[index];
    if (operand.kind == ptx::Operand::Register) return uses[operand.value].zero_bits;
    if (operand.kind == ptx::Operand::Integer)
      return std::min(std::countr_zero(operand.value), kMostZeroBits);
    return is_array(operand) ? kMostZeroBits : 0;
  };
  if (is_one_of(instruction, {"mov", "cvt", "cvta"})) return of(1);
  if (is_one_of(instruction, {"add", "sub", "or", "xor"})) return std::min(of(1), of(2));
  if (is_one_of(instruction, {"and"})) return std::max(of(1), of(2));
  if (is_one_of(instruction, {"mul"})) return of(1) + of(2);
  if (is_one_of(instruction, {"mad"})) return std::min(of(1) + of(2), of(3));
  if (is_one_of(instruction, {"shl"}) && instruction.operands.back().kind == ptx::Operand::Integer)
    return of(1) + static_cast<int>(instruction.operands.back().value % 64);
  return 0;
}

bool gives_shared_address(const ptx::Instruction& instruction,
                          const std::vector<RegisterUse>& uses) {
  if (instruction.opcode.starts_with("cvta.to.shared")) return true;
  if (!is_one_of(instruction, {"mov", "cvt", "add", "mad", "and", "or", "xor", "selp"}))
    return false;
  return std::ranges::any_of(instruction.operands, [&](const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Register
               ? uses[operand.value].is_shared_address
               : is_array(operand) && instruction.opcode.ends_with("32");
  });
}

bool reads_changing_state(const ptx::Instruction& instruction) {
  if (is_one_of(instruction, {"ld"})) return !instruction.opcode.starts_with("ld.param");
  return std::ranges::any_of(instruction.operands,
                             [](const ptx::Operand& operand) {
                               return operand.name.starts_with("%clock") ||
                                      operand.name.starts_with("%globaltimer");
                             }) ||
         is_one_of(instruction, {"atom", "tex", "tld4", "suld", "shfl", "vote", "activemask", "mma",
                                 "wmma", "wgmma", "ldmatrix", "mbarrier", "bar", "barrier"});
}

Spread spread_of(const ptx::Instruction& instruction, const std::vector<RegisterUse>& uses) {
  Spread spread = is_one_of(instruction, {"ld"}) ? Spread::Uniform : Spread::Known;
  if (reads_changing_state(instruction) && !is_one_of(instruction, {"ld"})) return Spread::Varying;
  for (const size_t read : registers_read(instruction))
    spread = std::max(spread, uses[read].spread);
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.kind != ptx::Operand::Name || !operand.name.starts_with('%')) continue;
    const bool is_of_lane = operand.name.starts_with("%tid") || operand.name.starts_with("%lane");
    spread = std::max(spread, is_of_lane ? Spread::Varying : Spread::Uniform);
  }
  return spread;
}

/// Returns whether the instruction adds a number to a register.
bool adds_number(const ptx::Instruction& instruction) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  return instruction.opcode.starts_with("add.s") && operands.size() == 3 && !instruction.guard &&
         operands[0].kind == ptx::Operand::Register && operands[1].kind == ptx::Operand::Register &&
         operands[2].kind == ptx::Operand::Integer;
}

}  // namespace

bool is_step(const ptx::Instruction& instruction) {
  return adds_number(instruction) && instruction.operands[0].value == instruction.operands[1].value;
}

void find_origins(const ptx::Function& function, std::vector<RegisterUse>& uses) {
  std::vector<int> writes(uses.size());
  // The second pass sees what loops bring back to their start.
  for (int pass = 1; pass <= 2; ++pass) {
    for (const ptx::Instruction& instruction : function.instructions) {
      const int zero_bits = zero_bits_of(instruction, uses);
      const Spread spread = spread_of(instruction, uses);
      const bool is_address = gives_shared_address(instruction, uses);
      const bool is_fixed = !reads_changing_state(instruction) &&
                            std::ranges::all_of(registers_read(instruction),
                                                [&](size_t read) { return uses[read].is_fixed; });
      for (const size_t target : registers_written(instruction)) {
        RegisterUse& use = uses[target];
        use.zero_bits = std::min(use.zero_bits, zero_bits);
        if (pass == 1 && !is_step(instruction))
          use.zero_bits_at_first = std::min(use.zero_bits_at_first, zero_bits);
        use.spread = std::max(use.spread, spread);
        use.is_shared_address |= is_address;
        writes[target] += pass == 1 ? 1 : 0;
        use.is_fixed &= is_fixed && writes[target] == 1;
      }
    }
  }
}

}  // namespace warpmark::vgpu
