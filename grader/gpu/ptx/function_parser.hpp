#pragma once

#include "gpu/ptx/lexer.hpp"
#include "gpu/ptx/memory_budget.hpp"
#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// Reads what follows ".entry" or ".func", and appends the body's source places to `locations`.
Function parse_function(Lexer& lexer, bool is_kernel, std::vector<Location>& locations,
                        MemoryBudget& budget);

}  // namespace warpmark::ptx
