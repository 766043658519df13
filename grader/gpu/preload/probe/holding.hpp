#pragma once

#include <cuda.h>

#include <vector>

#include "log.hpp"

namespace warpmark::preload {

/// Delays work that was just submitted, so that a real card can run at several speeds. A blocking
/// call returns later, and other work keeps its stream busy.
void hold_back(const std::vector<Record>& work, CUstream stream, uint32_t id);

}  // namespace warpmark::preload
