#pragma once

#include "keeper/view.hpp"

namespace warpmark::keeper {

/// Leaves this process, and all that it starts, only the view's places. Where the kernel can, it
/// also denies them TCP, and signals to other processes.
void enter_landlock(const View& view);

}  // namespace warpmark::keeper
