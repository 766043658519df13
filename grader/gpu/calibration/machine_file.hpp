#pragma once

#include <string>
#include <vector>

#include "gpu/calibration/records.hpp"

namespace warpmark::calibration {

struct MachineFile {
  std::string text;
  std::vector<std::string> warnings;
};

/// An empty `name` selects the card's own name.
MachineFile machine_file_of(const CalibrationRecords& records, const std::string& name);

}  // namespace warpmark::calibration
