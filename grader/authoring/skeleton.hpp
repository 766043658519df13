#pragma once

#include "authoring/solutions.hpp"

namespace warpmark::authoring {

/// `shape` is a folder of examples/skeletons.
Files skeleton(const std::string& name, const std::string& shape);

}  // namespace warpmark::authoring
