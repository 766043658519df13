#pragma once

#include "gpu/vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {

/// vadd4, vabsdiff2, vshl and their like, without selectors of bytes and halves.
bool is_video(const Opcode& opcode);
void decode_video(Decoding& in);

}  // namespace warpmark::vgpu
