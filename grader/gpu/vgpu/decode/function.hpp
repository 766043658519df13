#pragma once

#include "gpu/vgpu/decode/value_steps.hpp"

namespace warpmark::vgpu {

/// Appends the function's operations to the kernel, after those of the functions it calls.
void decode_function(Emitter& out, ValueSteps& values, const FunctionSymbol& symbol);

}  // namespace warpmark::vgpu
