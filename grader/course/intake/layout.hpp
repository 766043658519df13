#pragma once

#include "course/intake/owners.hpp"
#include "submission/formats/archive.hpp"

namespace warpmark::intake {

inline constexpr const char* kGradescopeMetadata = "submission_metadata.yml";

/// Where in a download the students are listed, and in whose manner.
struct Layout {
  Platform platform = Platform::Folders;
  /// The folders around that level.
  submission::Names wrapper;

  bool holds(const submission::Entry& entry) const;
  /// The entry's path from that level on.
  submission::Names inner_path(const submission::Entry& entry) const;
  /// Whether the names would show it if a submission were late.
  bool flags_lateness() const;
};

/// Goes by names alone. Nothing if the entries are one student's work.
std::optional<Layout> recognise(const std::vector<submission::Entry>& entries);

}  // namespace warpmark::intake
