#pragma once

#include "gpu/vgpu/decode/image.hpp"
#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// Decodes a kernel and all that it can call. Throws ptx::Unsupported before anything has run.
Kernel decode_kernel(const Image& image, const FunctionSymbol& entry);

}  // namespace warpmark::vgpu
