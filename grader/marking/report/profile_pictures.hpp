#pragma once

#include "marking/report/profile_wording.hpp"

/// Each gives one SVG element.
namespace warpmark::report {

/// Empty if no kernel does floating-point work on data from global memory.
std::string draw_roofline(const result::Roof& roof, const std::vector<KernelSummary>& kernels);
/// The time that each resource would need by itself.
std::string draw_bounds(const trace::Profile& profile);
/// Which sectors or banks the lanes of one warp go to.
std::string draw_access(const trace::LineProfile& line);

}  // namespace warpmark::report
