#include "models/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpmark::models {
namespace {

constexpr double kPlateauSpread = 0.05;

std::vector<double> sorted_last_quarter(const Series& series) {
  std::vector<double> values;
  for (size_t i = series.points.size() * 3 / 4; i < series.points.size(); ++i) {
    values.push_back(series.points[i].y);
  }
  std::ranges::sort(values);
  return values;
}

std::vector<double> on_plateau(const Series& series) {
  const double level = plateau(series).value.value;
  std::vector<double> values = sorted_last_quarter(series);
  std::erase_if(values,
                [&](double y) { return std::abs(y - level) > kPlateauSpread * std::abs(level); });
  return values;
}

size_t first_at_least(const Series& series, double level) {
  size_t index = 0;
  while (index + 1 < series.points.size() && series.points[index].y < level) ++index;
  return index;
}

std::string reaches(const Series& series, Quantity share) {
  return fmt::format("where the curve first reaches {:g}% of its plateau of {}", share.value * 100,
                     to_string(plateau(series).value, 4));
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

Worked maximum(const Series& series) {
  const auto top = std::ranges::max(series.points, {}, &Series::Point::y);
  return {{top.y, series.dimension}, "the highest point, at " + format_number(top.x)};
}

Worked plateau(const Series& series) {
  const std::vector<double> values = sorted_last_quarter(series);
  return {{values[values.size() / 2], series.dimension}, "the level at which the curve ends"};
}

Worked plateau_low(const Series& series) {
  return {{on_plateau(series).front(), series.dimension}, "the lowest point of the plateau"};
}

Worked plateau_high(const Series& series) {
  return {{on_plateau(series).back(), series.dimension}, "the highest point of the plateau"};
}

Worked first_reaching(const Series& series, Quantity share) {
  const double level = value_as(share, kNumber) * plateau(series).value.value;
  return {{series.points[first_at_least(series, level)].x, kNumber}, reaches(series, share)};
}

Worked crossing(const Series& series, Quantity share) {
  const double level = value_as(share, kNumber) * plateau(series).value.value;
  const size_t index = first_at_least(series, level);
  const Series::Point after = series.points[index];
  if (index == 0 || after.y < level) return {{after.x, kNumber}, reaches(series, share)};
  const Series::Point before = series.points[index - 1];
  const double x = std::lerp(before.x, after.x, (level - before.y) / (after.y - before.y));
  return {{x, kNumber}, reaches(series, share)};
}

}  // namespace warpmark::models
