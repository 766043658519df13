#pragma once

#include "gpu/ptx/lexer.hpp"
#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

bool at_constant(const Lexer& lexer);
/// Reads a number, or a formula of integers such as "(0xF0 & ~0xCC) | 1 << 3".
Operand parse_constant(Lexer& lexer);
/// Reads "+8", "+-8" or "-8"; returns 0 if no offset follows.
int64_t parse_offset(Lexer& lexer);

}  // namespace warpmark::ptx
