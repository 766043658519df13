#pragma once

#include <vector>

#include "models/worked.hpp"

namespace warpmark::models {

/// A series has at least one point, is sorted by x, and has y in base units.
struct Series {
  struct Point {
    double x = 0;
    double y = 0;
  };
  std::vector<Point> points;
  Dimension dimension;
};

/// Returns the upper of the middle two for an even number of values.
double median(std::vector<double> values);

Worked maximum(const Series& series);
/// Returns the median of the curve's last quarter.
Worked plateau(const Series& series);
/// These return the extremes of the last quarter's points within 5% of the plateau.
Worked plateau_low(const Series& series);
Worked plateau_high(const Series& series);
/// Returns the first measured x whose y reaches `share` of the plateau.
Worked first_reaching(const Series& series, Quantity share);
/// Works like first_reaching, but interpolates linearly between the points.
Worked crossing(const Series& series, Quantity share);

}  // namespace warpmark::models
