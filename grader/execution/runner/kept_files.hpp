#pragma once

#include <string>
#include <vector>

#include "execution/evidence/run.hpp"
#include "submission/submission.hpp"

namespace warpmark::runner {

/// Copies new and changed files from `copy`, where the program ran, back to the submission.
evidence::KeptFiles keep_files(const submission::Submission& submission, const fs::path& copy,
                               uint64_t most_input_bytes);

}  // namespace warpmark::runner
