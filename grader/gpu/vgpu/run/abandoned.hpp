#pragma once

#include <atomic>

namespace warpmark::vgpu {

/// The program is gone, so a kernel that is under way ends as if its budget were used up.
inline std::atomic<bool> is_abandoned{false};

}  // namespace warpmark::vgpu
