#pragma once

#include "keeper/view.hpp"

namespace warpmark::keeper {

/// Gives up every privilege. Root becomes another user, where there is one, and hands it the
/// view's writable places.
void step_down(const View& view);

}  // namespace warpmark::keeper
