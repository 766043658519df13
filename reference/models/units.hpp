#pragma once

#include <optional>
#include <string_view>

#include "models/quantity.hpp"

namespace warpmark::models {

struct Unit {
  double scale = 1;
  Dimension dimension;
  /// This scale reads "kB" as 1024 bytes; it equals `scale` for units without that ambiguity.
  double binary_scale = 1;
};

/// Reads a unit as people spell it: "TFLOP/s", "TFlops", "GiB per second", "µs", "%", "x".
/// Letter case is ignored, so "m" is milli before seconds and mega before anything else.
std::optional<Unit> parse_unit(std::string_view text);

/// Reads the strict form of specs and machine files: a number, then an optional unit.
std::optional<Quantity> parse_quantity(std::string_view text);

}  // namespace warpmark::models
