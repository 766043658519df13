#pragma once

#include <cuda.h>

#include <vector>

#include "log.hpp"

namespace warpmark::preload {

/// Makes work that was just given to the stream take longer, as the orders say. It is how a real
/// card runs at several speeds: a blocking call returns later, and other work keeps its stream
/// busy.
void hold_back(const std::vector<Record>& work, CUstream stream, uint32_t id);

}  // namespace warpmark::preload
