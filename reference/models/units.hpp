#pragma once

#include <optional>
#include <string_view>

#include "models/quantity.hpp"

namespace warpmark::models {

struct Unit {
  double scale = 1;
  Dimension dimension;
  /// The scale for those who mean 1024 by "kB"; equal to `scale` for every other unit.
  double binary_scale = 1;
};

/// Reads a unit as people spell it: "TFLOP/s", "TFlops", "GiB per second", "µs", "%", "x".
/// Letter case is ignored, so "m" is milli before seconds and mega before anything else.
std::optional<Unit> parse_unit(std::string_view text);

/// Reads the strict form of specs and machine files: a number, then an optional unit.
std::optional<Quantity> parse_quantity(std::string_view text);

}  // namespace warpmark::models
