#include "gpu/vgpu/decode/hoisting.hpp"

#include <algorithm>

#include "gpu/vgpu/decode/operands.hpp"
#include "gpu/vgpu/decode/special_registers.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Operand;

/// Each hoisted value has storage of its own, and is computed even if its code never runs.
constexpr size_t kMostHoisted = 512;

bool is_pure(const ptx::Instruction& instruction) {
  return is_one_of(instruction,
                   {"mov", "cvt", "cvta", "add", "sub", "mul", "mad",  "fma",  "div",
                    "rem", "rcp", "sqrt", "neg", "abs", "min", "max",  "shl",  "shr",
                    "and", "or",  "xor",  "not", "bfe", "bfi", "prmt", "setp", "selp"}) &&
         !contains(instruction.opcode, ".cc");
}

bool loads_parameter(const ptx::Function& kernel, const ptx::Instruction& load) {
  if (!load.opcode.starts_with("ld.param") || load.operands.size() != 2 ||
      load.operands[1].kind != Operand::Address)
    return false;
  const Operand& address = load.operands[1];
  const Operand& base = address.items[0];
  const auto type = ptx::parse_type(load.opcode.substr(load.opcode.rfind('.') + 1));
  return type && base.kind == Operand::Variable && base.value < kernel.parameters.size() &&
         address.offset >= 0 &&
         address.offset + std::max<size_t>(load.operands[0].items.size(), 1) * type->bytes <=
             kernel.variables[base.value].bytes;
}

unsigned causes_of(const Operand& operand, const ptx::Function& kernel,
                   const std::vector<RegisterUse>& uses) {
  switch (operand.kind) {
    case Operand::Register: return uses[operand.value].varies;
    case Operand::Variable:
      return kernel.variables[operand.value].space == ptx::Space::Shared ? Never : Always;
    case Operand::Name: {
      const Special* const special = find_special_register(operand.name);
      if (special) return special->varies;
      return operand.name.starts_with('%') ? Always : Never;
    }
    default: break;
  }
  unsigned causes = Never;
  for (const Operand& item : operand.items) causes |= causes_of(item, kernel, uses);
  return causes;
}

Varies result_of(const ptx::Instruction& instruction, const ptx::Function& kernel,
                 const std::vector<RegisterUse>& uses) {
  if (instruction.guard) return Always;
  if (loads_parameter(kernel, instruction)) return Never;
  unsigned causes = is_pure(instruction) ? Never : Always;
  for (size_t i = 1; i < instruction.operands.size(); ++i)
    causes |= causes_of(instruction.operands[i], kernel, uses);
  return static_cast<Varies>(causes);
}

}  // namespace

void find_hoisted(const ptx::Function& kernel, const Flow& flow, std::vector<RegisterUse>& uses) {
  std::vector<size_t> writes(uses.size());
  for (const ptx::Instruction& instruction : kernel.instructions) {
    for (const size_t target : registers_written(instruction)) ++writes[target];
  }
  const auto has_one_value = [&](size_t target) {
    return writes[target] == 1 && !uses[target].is_unset;
  };
  size_t hoisted = 0;
  for (const Flow::Block& block : flow.blocks) {
    for (size_t at = block.begin; at < block.end && hoisted < kMostHoisted; ++at) {
      const Varies varies = result_of(kernel.instructions[at], kernel, uses);
      if (varies == Always) continue;
      const std::vector<size_t> targets = registers_written(kernel.instructions[at]);
      if (!std::ranges::all_of(targets, has_one_value)) continue;
      for (const size_t target : targets) uses[target].varies = varies;
      hoisted += targets.size();
    }
  }
}

}  // namespace warpmark::vgpu
