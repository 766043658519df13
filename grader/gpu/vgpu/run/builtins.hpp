#pragma once

#include <string_view>

#include "gpu/vgpu/kernel.hpp"

namespace warpmark::vgpu {

/// Returns the handler of a function that the driver supplies, such as vprintf, or else null. The
/// handler takes its call site from the operation's immediate.
Handler find_builtin(std::string_view name, size_t argument_count);

bool changes_allocations(Handler builtin);

}  // namespace warpmark::vgpu
