#pragma once

#include "authoring/solutions.hpp"

namespace warpmark::authoring {

Files skeleton(const std::string& name);

}  // namespace warpmark::authoring
