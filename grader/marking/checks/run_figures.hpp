#pragma once

#include <map>
#include <string>

#include "execution/evidence/run.hpp"
#include "models/quantity.hpp"

namespace warpmark::checks {

/// These are the figures of one run, by the names that assertions and scripts use. A `kernel`
/// limits those of launches to that kernel.
std::map<std::string, models::Quantity> figures_of(const evidence::Run& run,
                                                   const std::string& kernel = "");

}  // namespace warpmark::checks
