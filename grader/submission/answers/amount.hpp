#pragma once

#include <optional>

#include "models/units.hpp"

namespace warpmark::submission {

/// A number as it was written, with its unit if it has one.
struct Amount {
  double number = 0;
  std::optional<models::Unit> unit;
};

}  // namespace warpmark::submission
