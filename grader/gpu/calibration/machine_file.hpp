#pragma once

#include <string>
#include <vector>

#include "gpu/calibration/records.hpp"

namespace warpmark::calibration {

struct MachineFile {
  std::string text;
  /// What the instructor should look at before students get it.
  std::vector<std::string> warnings;
};

/// A pure function of the records. An empty `name` stands for the card's own.
MachineFile machine_file_of(const CalibrationRecords& records, const std::string& name);

}  // namespace warpmark::calibration
