#pragma once

#include <string>
#include <vector>

#include "execution/evidence/run.hpp"
#include "submission/submission.hpp"

namespace warpmark::runner {

/// Copies new and changed files from `copy`, in which the program ran, to the submission.
/// Its files of more than `most_input_bytes` were not in the copy.
evidence::KeptFiles keep_files(const submission::Submission& submission, const fs::path& copy,
                               uint64_t most_input_bytes);

}  // namespace warpmark::runner
