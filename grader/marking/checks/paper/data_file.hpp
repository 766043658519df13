#pragma once

#include "marking/checks/paper/measurements.hpp"
#include "submission/submission.hpp"

namespace warpmark::checks {

/// The part's data, from whichever text file or sheet holds it. Unclear, and not Missing, where a
/// file that could not be read or assigned may hold it.
Measurements find_data(const spec::Assignment& assignment, const spec::Part& part,
                       const submission::Submission& submission);

}  // namespace warpmark::checks
