#pragma once

#include <optional>

#include "course/intake/class_list.hpp"
#include "submission/names.hpp"

namespace warpmark::intake {

struct Claim {
  /// The id is empty if the platform hides or lacks it; the name then identifies the owner.
  std::string id;
  std::string name;
  /// The path is relative to the submission.
  submission::Names path;
  std::optional<Person> member;
  bool late = false;
  bool is_typed = false;
  /// Only Moodle sets the folder, to its own name for the submission.
  std::string folder;
};

/// Reads a file's owner from its path, which starts where the platform lists its students. Returns
/// nothing for Canvas, whose ambiguous names need CanvasNames.
std::optional<Claim> claim_of(Platform platform, const submission::Names& path, bool is_folder);

}  // namespace warpmark::intake
