#pragma once

#include <map>

#include "course/intake/roster.hpp"
#include "course/platforms/exports.hpp"

namespace warpmark::platforms {

/// Maps a person's id on the platform to the submission whose mark they get.
using Recipients = std::map<std::string, const result::Student*>;

struct Export {
  const result::ClassResult& marks;
  Recipients recipients;
  /// The roster is null unless it is this platform's own sheet.
  const intake::Roster* roster;
  fs::path out;
  Written& written;

  /// Makes grade_text() scale to the sheet's maximum, and adds a remark if that changes the marks.
  void scale_to(const std::string& maximum, const char* file);
  /// Returns two decimals, which is what both platforms keep.
  std::string grade_text(double score) const;
  void save(const char* file, const std::string& content);

  double sheet_maximum = 0;
};

void write_for_moodle(Export& job, const FeedbackPage& page);
void write_for_canvas(Export& job);

}  // namespace warpmark::platforms
