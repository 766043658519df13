#pragma once

#include "gpu/ptx/allowance.hpp"
#include "gpu/ptx/lexer.hpp"
#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// The state space that a directive such as ".shared" declares, if it is one.
std::optional<Space> declared_space(std::string_view directive);

/// Reads what follows the state space: ".align 8 .b8 table[16] = {1, 2}", without the semicolon.
Variable parse_variable(Lexer& lexer, Space space, Allowance& allowance);

}  // namespace warpmark::ptx
