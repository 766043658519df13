#include "models/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace warpmark::models {
namespace {

struct NamedDimension {
  Dimension dimension;
  std::string_view symbol;
  std::string_view name;
  int least_prefix;  // in powers of 1000
  int most_prefix;
};

constexpr std::array<NamedDimension, 11> kNamed{{
    {kNumber, "", "a plain number", 0, 0},
    {kTime, "s", "a time", -3, 0},
    {kBytes, "B", "a number of bytes", 0, 5},
    {kFlops, "FLOP", "a number of operations", 0, 5},
    {kCycles, "cycles", "a number of cycles", 0, 0},
    {kBandwidth, "B/s", "a bandwidth", 0, 5},
    {kFlopRate, "FLOP/s", "a rate of operations", 0, 5},
    {kIntensity, "FLOP/B", "an arithmetic intensity", 0, 0},
    {kFrequency, "Hz", "a frequency", 0, 3},
    {kEnergy, "J", "an energy", 0, 3},
    {kPower, "W", "a power", 0, 3},
}};

const NamedDimension* find_named(Dimension dimension) {
  const auto* found = std::ranges::find(kNamed, dimension, &NamedDimension::dimension);
  return found == kNamed.end() ? nullptr : found;
}

std::string spell_exponents(Dimension d) {
  return fmt::format("s^{} B^{} FLOP^{} cycles^{}{}", d.second, d.byte, d.flop, d.cycle,
                     d.joule == 0 ? "" : fmt::format(" J^{}", d.joule));
}

Dimension times_power(Dimension a, Dimension b, int exponent) {
  for (const auto base : {&Dimension::second, &Dimension::byte, &Dimension::flop, &Dimension::cycle,
                          &Dimension::joule}) {
    a.*base += b.*base * exponent;
    if (std::abs(a.*base) > 99) throw ModelError("a unit takes small whole powers only");
  }
  return a;
}

}  // namespace

Quantity operator+(Quantity a, Quantity b) {
  return {a.value + value_as(b, a.dimension), a.dimension};
}

Quantity operator-(Quantity a, Quantity b) { return a + -1.0 * b; }

Quantity operator*(Quantity a, Quantity b) {
  return {a.value * b.value, times_power(a.dimension, b.dimension, 1)};
}

Quantity operator*(double factor, Quantity a) { return {factor * a.value, a.dimension}; }

Quantity operator/(Quantity a, Quantity b) {
  return {a.value / b.value, times_power(a.dimension, b.dimension, -1)};
}

Quantity power(Quantity base, Quantity exponent) {
  const double n = value_as(exponent, kNumber);
  if (base.dimension == kNumber) return {std::pow(base.value, n), kNumber};
  if (n != std::round(n) || std::abs(n) > 9)
    throw ModelError("a unit takes small whole powers only");
  return {std::pow(base.value, n), times_power(kNumber, base.dimension, static_cast<int>(n))};
}

double value_as(Quantity quantity, Dimension dimension) {
  if (quantity.dimension != dimension) {
    throw ModelError(fmt::format("{} is {}, where {} is needed", to_string(quantity),
                                 describe(quantity.dimension), describe(dimension)));
  }
  return quantity.value;
}

std::string describe(Dimension dimension) {
  const NamedDimension* named = find_named(dimension);
  return named ? std::string(named->name) : "a quantity in " + spell_exponents(dimension);
}

std::string format_number(double value, int digits) {
  const double size = std::abs(value);
  if (size >= std::pow(10.0, digits) - 0.5 && size < 1e12) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value, digits);
}

std::string to_string(Quantity quantity, int digits) {
  constexpr std::array kPrefixes{"n", "µ", "m", "", "k", "M", "G", "T", "P"};
  const NamedDimension* named = find_named(quantity.dimension);
  if (!named)
    return format_number(quantity.value, digits) + " " + spell_exponents(quantity.dimension);
  if (named->symbol.empty()) return format_number(quantity.value, digits);
  int prefix = 0;
  if (std::isnormal(quantity.value)) {
    const double thousands = std::floor(std::log10(std::abs(quantity.value)) / 3);
    prefix = std::clamp(static_cast<int>(thousands), named->least_prefix, named->most_prefix);
  }
  return fmt::format("{} {}{}", format_number(quantity.value / std::pow(1e3, prefix), digits),
                     kPrefixes.at(prefix + 3), named->symbol);
}

}  // namespace warpmark::models
