#pragma once

#include <optional>

#include "course/intake/class_list.hpp"
#include "submission/names.hpp"

/// How each platform says whose a file is.
namespace warpmark::intake {

struct Claim {
  /// Empty where the platform hides or lacks it; the name then serves.
  std::string id;
  std::string name;
  /// Within the submission.
  submission::Names path;
  /// Where the path names a member of a team.
  std::optional<Person> member;
  bool late = false;
  /// Typed into the platform's page, not uploaded.
  bool is_typed = false;
  /// Moodle's name for the folder that holds it.
  std::string folder;
};

/// `path` starts at the level where the platform lists its students. Canvas's names are for
/// CanvasNames, as one alone may not tell.
std::optional<Claim> claim_of(Platform platform, const submission::Names& path, bool is_folder);

}  // namespace warpmark::intake
