#pragma once

#include "course/intake/owners.hpp"
#include "submission/formats/archive.hpp"

namespace warpmark::intake {

inline constexpr const char* kGradescopeMetadata = "submission_metadata.yml";

/// A layout says which platform made a download, and at which depth it lists the students.
struct Layout {
  Platform platform = Platform::Folders;
  /// The wrapper is the path of the folder that lists the students.
  submission::Names wrapper;

  bool holds(const submission::Entry& entry) const;
  submission::Names inner_path(const submission::Entry& entry) const;
  /// Returns true if the file names would show that a submission is late.
  bool flags_lateness() const;
};

/// Uses only the entries' names. Returns nothing if they look like a single student's work.
std::optional<Layout> recognise(const std::vector<submission::Entry>& entries);

}  // namespace warpmark::intake
