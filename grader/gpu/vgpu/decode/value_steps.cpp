#include "gpu/vgpu/decode/value_steps.hpp"

#include <algorithm>

#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/decode/operands.hpp"
#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

bool packs_parts(const ptx::Instruction& instruction) {
  if (instruction.operands.empty()) return false;
  const ptx::Operand& last = instruction.operands.back();
  if (is_one_of(instruction, {"mov"})) return last.kind == ptx::Operand::List;
  // A mask that keeps the upper bits makes room for a field.
  if (is_one_of(instruction, {"and"}) && last.kind == ptx::Operand::Integer)
    return static_cast<int64_t>(last.value) < 0 || instruction.opcode == "and.b16";
  return is_one_of(instruction, {"bfi", "prmt"}) || instruction.opcode == "cvt.u64.u32" ||
         instruction.opcode == "cvt.u32.u16";
}

ValueStep::Rule value_rule_of(const ptx::Instruction& instruction, const Op& op) {
  if (op.bytes > 0 && is_one_of(instruction, {"ld", "ldu"})) return ValueStep::Load;
  if (op.bytes > 0 && is_one_of(instruction, {"st"})) return ValueStep::Store;
  if (is_one_of(instruction, {"atom", "red"})) return ValueStep::Atomic;
  if (is_one_of(instruction, {"call"})) return ValueStep::Call;
  if (is_one_of(instruction, {"shfl"})) return ValueStep::Exchange;
  if (is_one_of(instruction, {"selp"})) return ValueStep::Select;
  if (packs_parts(instruction)) return ValueStep::Pack;
  if (is_one_of(instruction, {"mov"})) return ValueStep::Copy;
  if (is_one_of(instruction, {"and", "mul", "mad", "fma"})) return ValueStep::Product;
  return instruction.opcode == "or.pred" ? ValueStep::Either : ValueStep::Compute;
}

Shuffle shuffle_mode_of(const std::string& opcode) {
  if (contains(opcode, ".up")) return Shuffle::Up;
  if (contains(opcode, ".down")) return Shuffle::Down;
  return contains(opcode, ".bfly") ? Shuffle::Butterfly : Shuffle::Index;
}

bool may_use_frame(const Op& op) {
  return op.control == Control::Call || op.control == Control::Return ||
         (op.bytes > 0 && (op.space == ptx::Space::Local || op.space == ptx::Space::Generic));
}

}  // namespace

void ValueSteps::begin_function(const std::vector<RegisterUse>& uses) {
  for (size_t unset = 0; unset < uses.size(); ++unset) {
    if (!uses[unset].is_unset) continue;
    const Register place = out_.kernel().unset_registers.emplace_back(out_.place_of(unset));
    if (flow_.unset_count == ValueFlow::kMostUnset) continue;
    flow_.registers[++flow_.unset_count] = place;
    indices_[place.slot] = static_cast<uint32_t>(flow_.unset_count);
  }
}

uint32_t ValueSteps::index_of(const ptx::Operand& operand) {
  if (operand.kind != ptx::Operand::Register) return 0;
  const Register place = out_.place_of(operand.value);
  const auto [entry, is_new] = indices_.try_emplace(place.slot, flow_.registers.size());
  if (is_new) flow_.registers.push_back(place);
  return entry->second;
}

void ValueSteps::note_library(const ptx::Instruction& instruction) {
  if (uses_library_ || !out_.is_in_library()) return;
  const ptx::Module& module = *out_.symbol().module;
  const auto file = module.files.find(module.locations[instruction.location].file);
  uses_library_ = file != module.files.end() &&
                  (contains(file->second, "/cub/") || contains(file->second, "/thrust/"));
}

void ValueSteps::add(const ptx::Instruction& instruction, size_t first_op) {
  const std::vector<Op>& ops = out_.kernel().ops;
  if (first_op == ops.size()) return;
  note_library(instruction);
  size_t main = ops.size() - 1;
  for (size_t i = first_op; i < ops.size(); ++i) {
    if (ops[i].bytes > 0 || ops[i].control == Control::Collective) main = i;
  }
  flow_.steps.resize(ops.size());
  ValueStep& step = flow_.steps[main];
  step.rule = value_rule_of(instruction, ops[main]);
  if (step.rule == ValueStep::Exchange) step.mode = shuffle_mode_of(instruction.opcode);
  if (instruction.guard) step.guard = index_of(*instruction.guard);
  const bool has_results = !registers_written(instruction).empty();
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.kind == ptx::Operand::Address) {
      step.address = index_of(operand.items[0]);
      continue;
    }
    const bool is_result = has_results && &operand == instruction.operands.data();
    for (const ptx::Operand& item : items_of(operand))
      (is_result ? step.results : step.sources).push_back(index_of(item));
  }
  if (has_results || !is_one_of(instruction, {"wmma", "stmatrix"}) || step.sources.empty()) return;
  // A matrix is stored in several steps, and its first register stands for all of it.
  const uint32_t matrix = step.sources.front();
  for (size_t i = first_op; i < ops.size(); ++i) {
    if (ops[i].bytes == 0) continue;
    flow_.steps[i].rule = ValueStep::Store;
    flow_.steps[i].sources.assign(ops[i].elements, matrix);
  }
}

void ValueSteps::finish() {
  Kernel& kernel = out_.kernel();
  if (uses_library_) flow_.unset_count = 0;
  flow_.checks_local_arrays = !uses_library_ && !kernel.local_arrays.empty();
  if (flow_.unset_count == 0 && !flow_.checks_local_arrays &&
      std::ranges::count(kernel.ops, Control::Collective, &Op::control) == 0)
    return;
  flow_.steps.resize(kernel.ops.size());
  flow_.watches.resize(kernel.ops.size() + 1);
  for (size_t i = kernel.ops.size(); i-- > 0;) {
    const ValueStep& step = flow_.steps[i];
    uint64_t& watch = flow_.watches[i];
    watch =
        ValueFlow::kAnyRun | ValueFlow::watch_of(step.guard) | ValueFlow::watch_of(step.address);
    for (const uint32_t index : step.results) watch |= ValueFlow::watch_of(index);
    for (const uint32_t index : step.sources) watch |= ValueFlow::watch_of(index);
    if (may_use_frame(kernel.ops[i])) watch |= ValueFlow::kFrames;
    if (kernel.ops[i].control == Control::None) watch |= flow_.watches[i + 1];
  }
  kernel.values = std::make_shared<ValueFlow>(std::move(flow_));
}

}  // namespace warpmark::vgpu
