#pragma once

#include <string>

#include "models/quantity.hpp"

namespace warpmark::models {

/// A result, and the calculation behind it as a worked solution would write it.
struct Worked {
  Quantity value;
  std::string working;
};

}  // namespace warpmark::models
