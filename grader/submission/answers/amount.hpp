#pragma once

#include <optional>

#include "models/units.hpp"

namespace warpmark::submission {

struct Amount {
  double number = 0;
  std::optional<models::Unit> unit;
};

}  // namespace warpmark::submission
