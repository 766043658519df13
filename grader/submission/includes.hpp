#pragma once

#include <string>
#include <vector>

#include "submission/submission.hpp"

namespace warpmark::submission {

bool is_c_text(const fs::path& file);

/// Returns the included name with its quotes or angle brackets, or "" for any other line.
std::string_view include_in(std::string_view line);

/// Adds outside headers and the files and subfolders that the arguments or sources name. The root
/// moves up to cover them, and `include_folders` become relative to it. Marking must not use this,
/// since a submission has to be complete.
Submission with_dependencies(const Submission& own, std::vector<fs::path>& include_folders,
                             const std::vector<std::string>& arguments);

}  // namespace warpmark::submission
