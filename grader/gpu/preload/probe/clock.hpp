#pragma once

#include <cstdint>

namespace warpmark::preload {

/// Records the libraries loaded at start-up; clock reads by CUDA or later ones are not logged.
void watch_clocks();
/// Attributes this thread's clock reads to the host function that call `id` enqueued.
void enter_host_function(uint32_t id);

}  // namespace warpmark::preload
