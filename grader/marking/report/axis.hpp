#pragma once

#include <string>
#include <vector>

namespace warpmark::report {

/// Maps a range of values, widened to round numbers, onto pixels.
class Axis {
 public:
  /// A linear axis starts at 0. A logarithmic one needs `low` above 0.
  Axis(double low, double high, bool logarithmic, double first_pixel, double last_pixel);

  double pixel(double value) const;
  const std::vector<double>& ticks() const { return ticks_; }
  std::string label(double tick) const;

 private:
  bool logarithmic_;
  double first_pixel_;
  double last_pixel_;
  double low_ = 0;
  double high_ = 1;
  std::vector<double> ticks_;
};

}  // namespace warpmark::report
