#pragma once

#include "submission/submission.hpp"

namespace warpmark::checks {

/// The submission, and after its files the tables, logs and pictures in CMake's build folders,
/// where a program that is run there leaves them.
submission::Submission with_build_folders(const submission::Submission& submission);

}  // namespace warpmark::checks
