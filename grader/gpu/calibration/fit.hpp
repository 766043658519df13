#pragma once

#include <map>
#include <string>

#include "gpu/calibration/records.hpp"

namespace warpmark::calibration {

struct FittedCard {
  /// The keys are dotted paths in a machine file, and the values are in base units.
  std::map<std::string, double> figures;
  /// These are the timing model's relative errors against the measured curves.
  double median_error = 0;
  double worst_error = 0;
};

FittedCard fit_card(const CalibrationRecords& records);

}  // namespace warpmark::calibration
