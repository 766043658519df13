#pragma once

#include <string>

#include "execution/builder/toolchain.hpp"
#include "support/progress.hpp"

namespace warpmark::runner {

void build_microbenchmarks(const builder::Toolchain& toolchain, const fs::path& folder);

/// Runs the microbenchmarks alone on the card and returns their records. Throws CannotRun.
std::string measure_card(const StepListener& progress);

}  // namespace warpmark::runner
