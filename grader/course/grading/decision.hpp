#pragma once

#include <string>

namespace warpmark::grading {

/// An override, as a marker writes it.
struct Decision {
  std::string student;
  std::string question;
  /// A number, "withdraw", or for `files` "accept".
  std::string credits;
  std::string why;
  /// "sheet.csv:7", for messages.
  std::string place;
  /// The version of the work that the marker saw, as a sheet names it; empty for the current one.
  std::string version;
};

}  // namespace warpmark::grading
