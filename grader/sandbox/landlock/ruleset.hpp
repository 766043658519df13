#pragma once

#include "sandbox/landlock/view.hpp"

namespace warpmark::landlock {

/// Leaves this process, and all that it starts, only the view's places. Where the kernel can, it
/// also denies them TCP, and signals to other processes.
void enter_landlock(const View& view);

}  // namespace warpmark::landlock
