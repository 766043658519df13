#pragma once

#include "gpu/vgpu/decode/value_steps.hpp"

namespace warpmark::vgpu {

void decode_function(Emitter& out, ValueSteps& values, const FunctionSymbol& symbol);

}  // namespace warpmark::vgpu
