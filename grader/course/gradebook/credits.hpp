#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpmark::gradebook {

/// Credits are fixed-point decimals, so that ten tenths add up to exactly one.
struct Credits {
  static constexpr int64_t kOne = 1'000'000;
  /// Up to this value, multiplying credits by a share cannot overflow.
  static constexpr double kMost = 1e6;

  int64_t millionths = 0;

  static Credits of(double value);
  /// Accepts a number from 0 to kMost, with a decimal point or comma.
  static std::optional<Credits> parse(std::string_view text);

  double value() const { return static_cast<double>(millionths) / kOne; }
  std::string text() const;

  friend std::strong_ordering operator<=>(Credits, Credits) = default;
  friend Credits operator-(Credits a, Credits b) { return {a.millionths - b.millionths}; }
};

inline std::optional<int64_t> millionths_of(std::optional<Credits> credits) {
  return credits ? std::optional(credits->millionths) : std::nullopt;
}

inline std::optional<Credits> credits_from(std::optional<int64_t> millionths) {
  return millionths ? std::optional(Credits{*millionths}) : std::nullopt;
}

}  // namespace warpmark::gradebook
