#pragma once

#include <vector>

#include "models/worked.hpp"

namespace warpmark::models {

/// A measured curve: at least one point, sorted by x, with y in base units.
struct Series {
  struct Point {
    double x = 0;
    double y = 0;
  };
  std::vector<Point> points;
  Dimension dimension;
};

/// Of an even number of values, the upper of the middle two.
double median(std::vector<double> values);

Worked maximum(const Series& series);
/// The level at which the curve ends: the median of its last quarter.
Worked plateau(const Series& series);
/// The spread of the points that lie on the plateau.
Worked plateau_low(const Series& series);
Worked plateau_high(const Series& series);
/// The first measured x whose y reaches `share` of the plateau.
Worked first_reaching(const Series& series, Quantity share);
/// The same, on straight lines between the points.
Worked crossing(const Series& series, Quantity share);

}  // namespace warpmark::models
