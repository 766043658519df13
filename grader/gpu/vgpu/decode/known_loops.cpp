#include "gpu/vgpu/decode/known_loops.hpp"

#include <algorithm>
#include <span>

#include "gpu/vgpu/decode/operands.hpp"

namespace warpmark::vgpu {
namespace {

constexpr size_t kMostUnrolledWhole = 400;

using Numbers = std::map<uint64_t, int32_t>;

std::optional<int32_t> result_of(const ptx::Instruction& instruction, const Numbers& numbers) {
  std::vector<int64_t> values;
  for (size_t i = 1; i < instruction.operands.size(); ++i) {
    const ptx::Operand& operand = instruction.operands[i];
    const bool is_known = operand.kind == ptx::Operand::Register && numbers.contains(operand.value);
    if (!is_known && operand.kind != ptx::Operand::Integer) return std::nullopt;
    values.push_back(is_known ? numbers.at(operand.value) : static_cast<int32_t>(operand.value));
  }
  const std::string& opcode = instruction.opcode;
  if (values.size() == 1 && opcode.starts_with("mov.u")) return values[0];
  if (values.size() != 2) return std::nullopt;
  if (opcode.starts_with("add.s")) return static_cast<int32_t>(values[0] + values[1]);
  if (opcode.starts_with("setp.eq")) return values[0] == values[1];
  if (opcode.starts_with("setp.ne")) return values[0] != values[1];
  if (opcode.starts_with("setp.lt")) return values[0] < values[1];
  return std::nullopt;
}

void follow(std::span<const ptx::Instruction> code, Numbers& numbers) {
  for (const ptx::Instruction& instruction : code) {
    const auto result = instruction.guard ? std::nullopt : result_of(instruction, numbers);
    for (const size_t written : registers_written(instruction)) {
      numbers.erase(written);
      if (result) numbers[written] = *result;
    }
  }
}

}  // namespace

std::vector<size_t> path_through_loop(const ptx::Function& function, const Flow& flow,
                                      size_t start) {
  const auto code_of = [&](const Flow::Block& block) {
    return std::span(function.instructions).subspan(block.begin, block.end - block.begin);
  };
  if (start == 0) return {};
  Numbers numbers;
  follow(code_of(flow.blocks[start - 1]), numbers);
  std::vector<size_t> path;
  size_t last = start;
  for (size_t at = start, length = 0; length < kMostUnrolledWhole;) {
    const Flow::Block& block = flow.blocks[at];
    if (std::ranges::any_of(code_of(block), &ptx::Instruction::stays_rolled)) break;
    follow(code_of(block), numbers);
    path.push_back(at);
    length += code_of(block).size() + 1;
    const ptx::Operand* const guard = block.taken == Flow::kNone ? nullptr : &*block.branch->guard;
    if (guard && !numbers.contains(guard->value)) break;
    const size_t next =
        guard && (numbers.at(guard->value) != 0) != guard->negated ? block.taken : block.next;
    if (next == Flow::kNone || next < start) break;
    if (next == start) last = std::max(last, at);
    if (next > last && std::ranges::count(path, start) > 1)
      return std::ranges::max(path) == last ? path : std::vector<size_t>();
    at = next;
  }
  return {};
}

}  // namespace warpmark::vgpu
