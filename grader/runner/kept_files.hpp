#pragma once

#include <string>
#include <vector>

#include "intake/submission.hpp"

namespace warpmark::runner {

/// The files that a program wrote, by their names within its working folder.
struct KeptFiles {
  std::vector<std::string> created;
  std::vector<std::string> replaced;
  /// Not kept, since they would replace the user's work or could be run or read as code.
  std::vector<std::string> withheld;
  /// Each says where the user's own version of a replaced file is now.
  std::vector<std::string> earlier;
};

/// Copies new and changed files from `copy`, in which the program ran, to the submission.
/// Its files of more than `most_input_bytes` were not in the copy.
KeptFiles keep_files(const intake::Submission& submission, const fs::path& copy,
                     uint64_t most_input_bytes);

}  // namespace warpmark::runner
