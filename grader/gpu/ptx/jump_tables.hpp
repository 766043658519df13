#pragma once

#include <string_view>
#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// Lowers "brx.idx" to comparisons and plain branches, so that every branch has one target. `flag`
/// is a spare predicate, and `position` the index that the first instruction will have.
std::vector<Instruction> lower_indexed_branch(const Instruction& branch,
                                              const std::vector<std::string_view>& targets,
                                              const Operand& flag, size_t position);

}  // namespace warpmark::ptx
