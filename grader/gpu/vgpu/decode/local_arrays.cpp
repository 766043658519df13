#include "gpu/vgpu/decode/local_arrays.hpp"

namespace warpmark::vgpu {

using ptx::Operand;

LocalArrays::LocalArrays(Emitter& out) {
  const ptx::Function& function = *out.symbol().function;
  FrameSpan depot;
  std::set<uint64_t> offsets;
  // The first two instructions give the array's local and its generic address.
  for (size_t i = 0; i < function.instructions.size(); ++i) {
    const ptx::Instruction& instruction = function.instructions[i];
    if (const auto offset = offset_taken(instruction); offset && *offset < depot.bytes)
      offsets.insert(*offset);
    if (i > 1 || instruction.operands.size() != 2) continue;
    const Operand& source = instruction.operands[1];
    if (source.kind == Operand::Variable &&
        function.variables[source.value].name.starts_with("__local_depot")) {
      depot = out.frame_span(source);
    } else if (base_registers_.empty() || !instruction.opcode.starts_with("cvta.local")) {
      continue;
    }
    base_registers_.insert(instruction.operands[0].value);
  }
  std::vector<OnChipArray>& arrays = out.kernel().local_arrays;
  for (auto at = offsets.begin(); at != offsets.end() && arrays.size() < OnChipArray::kMost; ++at) {
    const uint64_t end = std::next(at) == offsets.end() ? depot.bytes : *std::next(at);
    tags_[*at] = OnChipArray::tag(arrays.size());
    arrays.push_back({"a local array", static_cast<uint32_t>(depot.offset + *at),
                      static_cast<uint32_t>(end - *at), out.symbol().address});
  }
}

std::optional<uint64_t> LocalArrays::offset_taken(const ptx::Instruction& instruction) const {
  const std::vector<Operand>& operands = instruction.operands;
  if (instruction.opcode != "add.u64" || operands.size() != 3 ||
      operands[1].kind != Operand::Register || !base_registers_.contains(operands[1].value) ||
      operands[2].kind != Operand::Integer)
    return std::nullopt;
  return operands[2].value;
}

std::optional<ptx::Instruction> LocalArrays::with_tag(const ptx::Instruction& instruction) const {
  const auto offset = offset_taken(instruction);
  if (!offset || !tags_.contains(*offset)) return std::nullopt;
  ptx::Instruction tagged = instruction;
  tagged.operands[2].value += tags_.at(*offset);
  return tagged;
}

}  // namespace warpmark::vgpu
