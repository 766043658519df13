#include "gpu/vgpu/decode/operands.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

void collect(const ptx::Operand& operand, std::vector<size_t>& registers) {
  if (operand.kind == ptx::Operand::Register) registers.push_back(operand.value);
  for (const ptx::Operand& item : operand.items) collect(item, registers);
}

bool has_result(const ptx::Instruction& instruction) {
  if (instruction.operands.empty() || instruction.operands[0].kind == ptx::Operand::Address)
    return false;
  if (is_one_of(instruction, {"bar", "barrier"})) return contains(instruction.opcode, ".red");
  return !is_one_of(instruction, {"call", "nanosleep"});
}

}  // namespace

std::string_view mnemonic_of(const ptx::Instruction& instruction) {
  return std::string_view(instruction.opcode).substr(0, instruction.opcode.find('.'));
}

bool is_one_of(const ptx::Instruction& instruction,
               std::initializer_list<std::string_view> mnemonics) {
  return std::ranges::find(mnemonics, mnemonic_of(instruction)) != mnemonics.end();
}

std::vector<size_t> registers_written(const ptx::Instruction& instruction) {
  std::vector<size_t> registers;
  if (has_result(instruction)) collect(instruction.operands[0], registers);
  return registers;
}

std::vector<size_t> registers_read(const ptx::Instruction& instruction) {
  std::vector<size_t> registers;
  if (instruction.guard) collect(*instruction.guard, registers);
  // A warpgroup's product adds to its result.
  const bool reads_all = !has_result(instruction) || is_one_of(instruction, {"wgmma"});
  for (size_t i = reads_all ? 0 : 1; i < instruction.operands.size(); ++i)
    collect(instruction.operands[i], registers);
  return registers;
}

}  // namespace warpmark::vgpu
