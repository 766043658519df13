#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "marking/result/class_result.hpp"
#include "support/files.hpp"

/// What goes back to a platform. Student::platform must be intake's HandIn::fields.
namespace warpmark::platforms {

struct Written {
  std::vector<fs::path> files;
  /// For the instructor: who was left out, and why.
  std::vector<std::string> remarks;
};

/// The HTML that one student may see.
using FeedbackPage = std::function<std::string(const result::Student&)>;

/// Writes into `out` what the class's platform takes: moodle-worksheet.csv (the roster, filled in)
/// and moodle-feedback.zip, or canvas.csv; for other platforms nothing. An undecided mark is left
/// out. `roster` is the file that intake::open_class() was given.
Written write_for_platform(const result::ClassResult& marks, const std::optional<fs::path>& roster,
                           const FeedbackPage& page, const fs::path& out);

/// Replaces `folder` by one that JPlag, Dolos and MOSS take. `starter` is the folder of the files
/// that every student was given; it need not exist.
Written write_for_similarity(const result::ClassResult& marks, const fs::path& starter,
                             const fs::path& folder);

}  // namespace warpmark::platforms
