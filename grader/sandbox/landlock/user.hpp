#pragma once

#include "sandbox/landlock/view.hpp"

namespace warpmark::landlock {

/// Root becomes an unprivileged user where possible, who then owns the view's writable places.
void drop_privileges(const View& view);

}  // namespace warpmark::landlock
