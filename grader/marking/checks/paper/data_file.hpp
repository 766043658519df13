#pragma once

#include "marking/checks/paper/measurements.hpp"
#include "submission/submission.hpp"

namespace warpmark::checks {

/// Finds the part's data in any text file or sheet. The state is Unclear, not Missing, if a file
/// that could not be read or assigned to a part may hold it.
Measurements find_data(const spec::Assignment& assignment, const spec::Part& part,
                       const submission::Submission& submission);

}  // namespace warpmark::checks
