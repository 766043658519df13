#pragma once

#include "course/intake/class_list.hpp"

namespace warpmark::platforms {

/// Reads the container's submission_metadata.json. An instructor's test run has no submitter.
std::vector<intake::Person> gradescope_submitters(const fs::path& metadata);

}  // namespace warpmark::platforms
