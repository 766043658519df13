#pragma once

#include "kernels.hpp"

namespace warpmark::preload {

/// Replays each distinct launch on private seeded arrays and logs its effect, skipping launches
/// that cannot be replayed. Returns false if the device is left unusable.
bool replay_launches(Kernels& kernels, Memory& memory);

}  // namespace warpmark::preload
