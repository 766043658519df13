#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "marking/result/class_result.hpp"
#include "support/files.hpp"

/// The exports expect result::Student::platform to hold intake's HandIn::fields.
namespace warpmark::platforms {

struct Written {
  std::vector<fs::path> files;
  std::vector<std::string> remarks;
};

using FeedbackPage = std::function<std::string(const result::Student&)>;

/// Writes moodle-worksheet.csv and moodle-feedback.zip, or canvas.csv, into `out`; other platforms
/// get nothing. Undecided marks are left out. `roster` is the one given to intake::open_class().
Written write_for_platform(const result::ClassResult& marks, const std::optional<fs::path>& roster,
                           const FeedbackPage& page, const fs::path& out);

/// Replaces `folder` with input for JPlag, Dolos and MOSS. The template `starter` need not exist.
Written write_for_similarity(const result::ClassResult& marks, const fs::path& starter,
                             const fs::path& folder);

}  // namespace warpmark::platforms
