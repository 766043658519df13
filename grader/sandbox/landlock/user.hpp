#pragma once

#include "sandbox/landlock/view.hpp"

namespace warpmark::landlock {

/// Gives up every privilege. Root becomes another user, where there is one, and hands it the
/// view's writable places.
void step_down(const View& view);

}  // namespace warpmark::landlock
