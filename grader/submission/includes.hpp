#pragma once

#include <string>
#include <vector>

#include "submission/submission.hpp"

namespace warpmark::submission {

/// A source or a header, by its extension.
bool is_c_text(const fs::path& file);

/// Gives the name in an #include line with its quotes or angle brackets, and nothing for another.
std::string_view include_in(std::string_view line);

/// Adds what the user's own program needs besides its folder's files: the headers that it includes
/// from elsewhere, the files that its arguments name, and the subfolders that they or its text
/// name. The root moves up as far as that takes, and `include_folders` are made relative to it. Not
/// for marking, where a submission has to be complete.
Submission with_surroundings(const Submission& own, std::vector<fs::path>& include_folders,
                             const std::vector<std::string>& arguments);

}  // namespace warpmark::submission
