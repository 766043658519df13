#pragma once

#include <cstdint>

namespace warpmark::preload {

/// Notes the libraries that the program came with; a clock read by any other is not its own.
void watch_clocks();
/// This thread's clock reads are now those of the host function that this call put into a stream.
void enter_host_function(uint32_t id);

}  // namespace warpmark::preload
