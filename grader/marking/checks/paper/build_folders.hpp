#pragma once

#include "submission/submission.hpp"

namespace warpmark::checks {

/// Appends the tables, logs and pictures in CMake build folders, where a program may leave them.
submission::Submission with_build_folders(const submission::Submission& submission);

}  // namespace warpmark::checks
