#include "gpu/vgpu/decode/function.hpp"

#include <algorithm>
#include <utility>

#include "gpu/vgpu/decode/bypasses.hpp"
#include "gpu/vgpu/decode/costs.hpp"
#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/decode/local_arrays.hpp"
#include "gpu/vgpu/decode/operands.hpp"

namespace warpmark::vgpu {
namespace {

class FunctionDecoder {
 public:
  FunctionDecoder(Emitter& out, ValueSteps& values, const FunctionSymbol& symbol)
      : out_(out),
        values_(values),
        kernel_(out.kernel()),
        code_(symbol.function->instructions),
        flow_(*symbol.function),
        uses_(study_registers(*symbol.function, flow_)),
        function_(out.begin_function(symbol, uses_)),
        local_arrays_(out) {}

  void run() {
    values_.begin_function(uses_);
    for (size_t block = 0; block < flow_.blocks.size(); ++block) decode_block(block);
    for (size_t i = function_.entry; i < kernel_.ops.size(); ++i) {
      Op& op = kernel_.ops[i];
      if (op.control == Control::Branch) op.immediate = placed_[op.immediate].begin;
    }
    estimate_costs(*out_.symbol().function, flow_, decoded_, uses_, kernel_);
    if (out_.has_barrier()) find_bypasses(flow_, placed_, kernel_);
    kernel_.functions.push_back(function_);
  }

 private:
  uint32_t next_op() const { return static_cast<uint32_t>(kernel_.ops.size()); }

  void decode(const ptx::Instruction& instruction) {
    const uint32_t first = next_op();
    const auto tagged = local_arrays_.with_tag(instruction);
    decode_instruction(out_, tagged ? *tagged : instruction);
    if (next_op() > first) decoded_.back().push_back({&instruction, first, next_op()});
    values_.add(tagged ? *tagged : instruction, first);
    if (has_descriptors_) drop_tag_from_descriptor(instruction);
    const std::vector<size_t> results = registers_written(instruction);
    if (!results.empty()) out_.hoist_since(first, uses_[results[0]].varies);
  }

  /// A matrix descriptor holds a sixteenth of an address, whose tag would spoil the next field.
  void drop_tag_from_descriptor(const ptx::Instruction& shift) {
    constexpr uint64_t kShift = 4;
    const std::vector<ptx::Operand>& operands = shift.operands;
    if (!is_one_of(shift, {"shr"}) || operands[1].kind != ptx::Operand::Register ||
        !uses_[operands[1].value].is_shared_address || operands[2].kind != ptx::Operand::Integer ||
        operands[2].value != kShift)
      return;
    ptx::Instruction mask = shift;
    mask.opcode = shift.opcode.ends_with("64") ? "and.b64" : "and.b32";
    mask.operands[1] = operands[0];
    mask.operands[2].value = (OnChipArray::tag(0) - 1) >> kShift;
    decode_instruction(out_, mask);
  }

  void jump(const ptx::Instruction& branch, size_t target) {
    out_.begin_instruction(branch);
    out_.append(Control::Branch).immediate = static_cast<int64_t>(target);
  }

  void decode_block(size_t number) {
    const Flow::Block& block = flow_.blocks[number];
    PlacedBlock& placed = placed_.emplace_back(PlacedBlock{next_op()});
    static const ptx::Instruction leave{.opcode = "ret"};
    decoded_.emplace_back();
    for (size_t i = block.begin; i < block.end; ++i) decode(code_[i]);
    if (block.returns && block.begin == code_.size()) decode(leave);
    size_t next = block.next;
    if (block.taken != Flow::kNone) {
      const bool inverts = block.taken == number + 1;
      placed.target = inverts ? std::exchange(next, block.taken) : block.taken;
      jump(*block.branch, placed.target);
      placed.branch = next_op() - 1;
      if (inverts) kernel_.ops.back().guard_flip ^= kAllLanes;
      decoded_.back().push_back({block.branch, placed.branch, next_op()});
      values_.add(*block.branch, placed.branch);
    }
    if (next != Flow::kNone && next != number + 1) jump({.opcode = "bra"}, next);
    placed.end = next_op();
  }

  Emitter& out_;
  ValueSteps& values_;
  Kernel& kernel_;
  const std::vector<ptx::Instruction>& code_;
  const Flow flow_;
  const std::vector<RegisterUse> uses_;
  const DeviceFunction function_;
  const LocalArrays local_arrays_;
  const bool has_descriptors_ = std::ranges::any_of(
      code_, [](const ptx::Instruction& each) { return is_one_of(each, {"wgmma"}); });
  std::vector<PlacedBlock> placed_;
  std::vector<std::vector<Decoded>> decoded_;
};

}  // namespace

void decode_function(Emitter& out, ValueSteps& values, const FunctionSymbol& symbol) {
  if (!symbol.function->unsupported.empty()) throw ptx::Unsupported(symbol.function->unsupported);
  FunctionDecoder(out, values, symbol).run();
}

}  // namespace warpmark::vgpu
