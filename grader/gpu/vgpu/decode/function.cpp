#include "gpu/vgpu/decode/function.hpp"

#include <utility>

#include "gpu/vgpu/decode/bypasses.hpp"
#include "gpu/vgpu/decode/costs.hpp"
#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/decode/local_arrays.hpp"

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
        costs_(uses_),
        function_(out.begin_function(symbol, uses_)),
        local_arrays_(out) {}

  void run() {
    values_.begin_function(flow_);
    for (size_t block = 0; block < flow_.blocks.size(); ++block) decode_block(block);
    for (size_t i = function_.entry; i < kernel_.ops.size(); ++i) {
      Op& op = kernel_.ops[i];
      if (op.control == Control::Branch) op.immediate = placed_[op.immediate].begin;
    }
    if (out_.has_barrier()) find_bypasses(flow_, placed_, kernel_);
    kernel_.functions.push_back(function_);
  }

 private:
  uint32_t next_op() const { return static_cast<uint32_t>(kernel_.ops.size()); }

  void estimate(const ptx::Instruction& instruction, size_t first_op) {
    costs_.add(instruction, std::span(kernel_.ops).subspan(first_op),
               std::span(kernel_.notes).subspan(first_op));
  }

  void decode(const ptx::Instruction& instruction) {
    const size_t first = next_op();
    decode_instruction(out_, instruction);
    estimate(instruction, first);
    values_.add(instruction, first);
  }

  void jump(const ptx::Instruction& branch, size_t target) {
    out_.begin_instruction(branch);
    out_.append(Control::Branch).immediate = static_cast<int64_t>(target);
  }

  void decode_block(size_t number) {
    const Flow::Block& block = flow_.blocks[number];
    PlacedBlock& placed = placed_.emplace_back(PlacedBlock{next_op()});
    costs_.begin_block();
    for (size_t i = block.begin; i < block.end; ++i) {
      const auto tagged = local_arrays_.with_tag(code_[i]);
      decode(tagged ? *tagged : code_[i]);
    }
    if (block.returns && block.begin == code_.size()) decode({.opcode = "ret"});
    size_t next = block.next;
    if (block.taken != Flow::kNone) {
      const bool inverts = block.taken == number + 1;
      placed.target = inverts ? std::exchange(next, block.taken) : block.taken;
      jump(*block.branch, placed.target);
      placed.branch = next_op() - 1;
      if (inverts) kernel_.ops.back().guard_flip ^= kAllLanes;
      estimate(*block.branch, placed.branch);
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
  CostEstimator costs_;
  const DeviceFunction function_;
  const LocalArrays local_arrays_;
  std::vector<PlacedBlock> placed_;
};

}  // namespace

void decode_function(Emitter& out, ValueSteps& values, const FunctionSymbol& symbol) {
  if (!symbol.function->unsupported.empty()) throw ptx::Unsupported(symbol.function->unsupported);
  FunctionDecoder(out, values, symbol).run();
}

}  // namespace warpmark::vgpu
