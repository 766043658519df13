#pragma once

#include "marking/result/result.hpp"

namespace warpmark::report {

/// Removes the seed, hidden cases and the marker's paths, and switches to the student's commands.
result::Result for_student(result::Result result);
result::RunResult for_student(result::RunResult result);

}  // namespace warpmark::report
