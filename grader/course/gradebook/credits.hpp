#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpmark::gradebook {

/// A decimal number of credits, so that ten tenths are one.
struct Credits {
  static constexpr int64_t kOne = 1'000'000;
  /// The most for which a product with a share cannot overflow.
  static constexpr double kMost = 1e6;

  int64_t millionths = 0;

  static Credits of(double value);
  /// A number from 0 to kMost, with a decimal point or comma.
  static std::optional<Credits> parse(std::string_view text);

  double value() const { return static_cast<double>(millionths) / kOne; }
  /// "22.5", in any locale.
  std::string text() const;

  friend std::strong_ordering operator<=>(Credits, Credits) = default;
  friend Credits operator-(Credits a, Credits b) { return {a.millionths - b.millionths}; }
};

}  // namespace warpmark::gradebook
