#pragma once

#include "gpu/vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {

/// Video instructions are vadd4, vshl and the like. Their byte and half selectors are unsupported.
bool is_video(const Opcode& opcode);
void decode_video(Decoding& in);

}  // namespace warpmark::vgpu
