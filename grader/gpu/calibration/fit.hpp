#pragma once

#include <map>
#include <string>

#include "gpu/calibration/records.hpp"

namespace warpmark::calibration {

struct FittedCard {
  /// By their paths in a machine file, in base units.
  std::map<std::string, double> figures;
  /// How far the timing model then is from the measured curves, as shares.
  double median_error = 0;
  double worst_error = 0;
};

/// The figures under which the timing model comes closest to the records.
FittedCard fit_card(const CalibrationRecords& records);

}  // namespace warpmark::calibration
