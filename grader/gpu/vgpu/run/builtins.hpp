#pragma once

#include <string_view>

#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// The handler for a function that the driver supplies to kernels, such as printf's; null for any
/// other name. The operation's immediate is its call site.
Handler find_builtin(std::string_view name, size_t argument_count);

bool changes_allocations(Handler builtin);

}  // namespace warpmark::vgpu
