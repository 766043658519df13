#pragma once

#include <string>

#include "engine/options.hpp"
#include "toolchain/toolchain.hpp"

namespace warpmark::engine {

/// Leaves the program `calibrate` in the folder. Throws CannotRun.
void build_microbenchmarks(const toolchain::Toolchain& toolchain, const fs::path& folder);

/// Builds the microbenchmarks for this machine's card, runs them with the card to itself, and
/// returns the text of their CalibrationRecords. Throws CannotRun, with the reason.
std::string measure_card(const Progress& progress);

}  // namespace warpmark::engine
