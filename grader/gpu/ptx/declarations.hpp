#pragma once

#include "gpu/ptx/lexer.hpp"
#include "gpu/ptx/memory_budget.hpp"
#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

std::optional<Space> declared_space(std::string_view directive);

/// Reads what follows the state space: ".align 8 .b8 table[16] = {1, 2}", without the semicolon.
Variable parse_variable(Lexer& lexer, Space space, MemoryBudget& budget);

}  // namespace warpmark::ptx
