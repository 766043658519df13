#pragma once

#include "vgpu/decode/emitter.hpp"

namespace warpmark::vgpu {

/// Appends the function's operations to the kernel, after those of the functions it calls.
void decode_function(Emitter& out, const FunctionSymbol& symbol);

}  // namespace warpmark::vgpu
