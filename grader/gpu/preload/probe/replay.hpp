#pragma once

#include "kernels.hpp"

namespace warpmark::preload {

/// Launches each different kernel again, on private, seeded copies of its arrays, and logs what it
/// does to them. One that cannot be followed gets no entry. False if the device did not survive it.
bool replay_launches(Kernels& kernels, Memory& memory);

}  // namespace warpmark::preload
