#pragma once

#include "sandbox/landlock/view.hpp"

namespace warpmark::landlock {

/// Restricts this process and its descendants to the view's places. Newer kernels also deny them
/// TCP and signals to outside processes.
void enter_landlock(const View& view);

}  // namespace warpmark::landlock
