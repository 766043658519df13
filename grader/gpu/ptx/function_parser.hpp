#pragma once

#include "gpu/ptx/allowance.hpp"
#include "gpu/ptx/lexer.hpp"
#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// Reads what follows ".entry" or ".func", and appends the body's source places to `locations`.
Function parse_function(Lexer& lexer, bool is_kernel, std::vector<Location>& locations,
                        Allowance& allowance);

}  // namespace warpmark::ptx
