#pragma once

#include <map>

#include "course/intake/roster.hpp"
#include "course/platforms/exports.hpp"

/// What the exports to Moodle and to Canvas share.
namespace warpmark::platforms {

/// By the platform's id: whose submission that person is marked on.
using Recipients = std::map<std::string, const result::Student*>;

struct Export {
  const result::ClassResult& marks;
  Recipients recipients;
  /// Null unless it is this platform's own sheet.
  const intake::Roster* roster;
  fs::path out;
  Written& written;

  /// A sheet may have another maximum than the assignment; this says so if it has.
  void scale_to(const std::string& maximum, const char* file);
  /// With two decimals, which is what both platforms keep.
  std::string grade_text(double score) const;
  void save(const char* file, const std::string& content);

  double sheet_maximum = 0;
};

void write_for_moodle(Export& job, const FeedbackPage& page);
void write_for_canvas(Export& job);

}  // namespace warpmark::platforms
