#pragma once

#include <string>

namespace warpmark::grading {

/// A decision is an override as the marker typed it, before validation.
struct Decision {
  std::string student;
  std::string question;
  /// The text is a number, "withdraw", or "accept" for the target `files`.
  std::string credits;
  std::string why;
  /// Error messages start with this location, such as "sheet.csv:7".
  std::string place;
  /// The version identifies the work that the marker saw. Empty means the current work.
  std::string version;
  /// This goes into Override::recipe.
  std::string recipe;
};

}  // namespace warpmark::grading
