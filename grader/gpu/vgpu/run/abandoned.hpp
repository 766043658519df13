#pragma once

#include <atomic>

namespace warpmark::vgpu {

/// Once the program has gone, this flag ends a running kernel as if its budget were used up.
inline std::atomic<bool> is_abandoned{false};

}  // namespace warpmark::vgpu
