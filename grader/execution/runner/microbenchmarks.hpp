#pragma once

#include <string>

#include "execution/builder/toolchain.hpp"
#include "support/progress.hpp"

namespace warpmark::runner {

/// Leaves the program `calibrate` in the folder. Throws CannotRun.
void build_microbenchmarks(const builder::Toolchain& toolchain, const fs::path& folder);

/// Builds the microbenchmarks for this machine's card, runs them with the card to itself, and
/// returns the text of their CalibrationRecords. Throws CannotRun, with the reason.
std::string measure_card(const StepListener& progress);

}  // namespace warpmark::runner
