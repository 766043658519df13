#pragma once

namespace warpmark::preload {

/// Notes the libraries that the program came with; a clock read by any other is not its own.
void watch_clocks();

}  // namespace warpmark::preload
