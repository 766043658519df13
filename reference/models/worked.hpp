#pragma once

#include <string>

#include "models/quantity.hpp"

namespace warpmark::models {

/// Holds a result and the calculation behind it, as a worked solution would show it.
struct Worked {
  Quantity value;
  std::string working;
};

}  // namespace warpmark::models
