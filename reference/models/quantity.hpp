#pragma once

#include <stdexcept>
#include <string>

namespace warpmark::models {

/// A calculation is invalid, such as a sum of unlike dimensions or a missing machine figure.
struct ModelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Each field is the exponent of a base unit.
struct Dimension {
  int second = 0;
  int byte = 0;
  int flop = 0;
  int cycle = 0;
  int joule = 0;
  bool operator==(const Dimension&) const = default;
};

inline constexpr Dimension kNumber{};
inline constexpr Dimension kTime{.second = 1};
inline constexpr Dimension kBytes{.byte = 1};
inline constexpr Dimension kFlops{.flop = 1};
inline constexpr Dimension kCycles{.cycle = 1};
inline constexpr Dimension kBandwidth{.second = -1, .byte = 1};
inline constexpr Dimension kFlopRate{.second = -1, .flop = 1};
inline constexpr Dimension kEnergy{.joule = 1};
inline constexpr Dimension kPower{.second = -1, .joule = 1};
inline constexpr Dimension kIntensity{.byte = -1, .flop = 1};
inline constexpr Dimension kFrequency{.second = -1, .cycle = 1};

/// The value is in base units: seconds, bytes, floating-point operations, cycles and joules.
struct Quantity {
  double value = 0;
  Dimension dimension;
};

Quantity operator+(Quantity a, Quantity b);
Quantity operator-(Quantity a, Quantity b);
Quantity operator*(Quantity a, Quantity b);
Quantity operator*(double factor, Quantity a);
Quantity operator/(Quantity a, Quantity b);
Quantity power(Quantity base, Quantity exponent);

/// Throws ModelError unless the quantity has this dimension.
double value_as(Quantity quantity, Dimension dimension);

std::string describe(Dimension dimension);
/// Prints up to `digits` significant digits, with an exponent only for extreme values.
std::string format_number(double value, int digits = 5);
std::string to_string(Quantity quantity, int digits = 5);

}  // namespace warpmark::models
