#pragma once

#include "marking/report/profile_wording.hpp"

namespace warpmark::report {

/// Returns "" if no kernel does floating-point work on data from global memory.
std::string draw_roofline(const result::Roof& roof, const std::vector<KernelSummary>& kernels);
std::string draw_bounds(const trace::Profile& profile);
std::string draw_access(const trace::LineProfile& line);

}  // namespace warpmark::report
