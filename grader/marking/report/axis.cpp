#include "marking/report/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpmark::report {
namespace {

constexpr double kTicks = 9;
constexpr double kExtreme = 1e30;

double round_step(double high) {
  // Block sizes read best in powers of two.
  if (high >= 64 && std::exp2(std::round(std::log2(high))) == high) return high / 8;
  const double unit = std::pow(10.0, std::floor(std::log10(high / kTicks)));
  for (const double factor : {1, 2, 5}) {
    if (high <= factor * unit * kTicks) return factor * unit;
  }
  return 10 * unit;
}

}  // namespace

Axis::Axis(double low, double high, bool logarithmic, double first_pixel, double last_pixel)
    : logarithmic_(logarithmic), first_pixel_(first_pixel), last_pixel_(last_pixel) {
  high = std::clamp(high, 1 / kExtreme, kExtreme);
  double step = round_step(high);
  if (logarithmic) {
    low_ = std::floor(std::log10(std::clamp(low, 1 / kExtreme, high)));
    high = std::max(std::log10(high), low_ + 1);
    step = std::ceil((high - low_) / (kTicks + 2));
  }
  const int steps = static_cast<int>(std::ceil((high - low_) / step - 1e-9));
  high_ = low_ + steps * step;
  for (int i = 0; i <= steps; ++i)
    ticks_.push_back(logarithmic ? std::pow(10.0, low_ + i * step) : i * step);
}

double Axis::pixel(double value) const {
  const double position = logarithmic_ ? std::log10(std::max(value, 1 / kExtreme)) : value;
  return std::lerp(first_pixel_, last_pixel_,
                   std::clamp((position - low_) / (high_ - low_), 0.0, 1.0));
}

std::string Axis::label(double tick) const {
  if (!logarithmic_ || (tick > 0.0009 && tick < 1001)) return fmt::format("{:g}", tick);
  constexpr std::array kRaised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char c : std::to_string(std::lround(std::log10(tick))))
    text += c == '-' ? "⁻" : kRaised.at(c - '0');
  return text;
}

}  // namespace warpmark::report
