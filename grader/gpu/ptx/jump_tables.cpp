#include "gpu/ptx/jump_tables.hpp"

namespace warpmark::ptx {

std::vector<Instruction> lower_indexed_branch(const Instruction& branch,
                                              const std::vector<std::string_view>& targets,
                                              const Operand& flag, size_t position) {
  std::vector<Instruction> steps;
  if (branch.guard) {
    Operand skips = *branch.guard;
    skips.negated = !skips.negated;
    const Operand end{.kind = Operand::Label, .value = position + 2 * targets.size()};
    steps.push_back({"bra", skips, {end}, branch.location});
  }
  for (size_t i = 0; i < targets.size(); ++i) {
    const Operand target{.kind = Operand::Name, .name = std::string(targets[i])};
    // PTX leaves an out-of-range index undefined; here it takes the last target.
    std::optional<Operand> guard;
    if (i + 1 < targets.size()) {
      const Operand number{.kind = Operand::Integer, .value = i};
      steps.push_back({"setp.eq.u32", {}, {flag, branch.operands[0], number}, branch.location});
      guard = flag;
    }
    steps.push_back({"bra", guard, {target}, branch.location});
  }
  return steps;
}

}  // namespace warpmark::ptx
