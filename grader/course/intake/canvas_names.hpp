#pragma once

#include <map>
#include <set>

#include "course/intake/owners.hpp"

namespace warpmark::intake {

/// Canvas names a file name[_LATE]_user_attachment_file, name[_LATE]_user_text.html or
/// [LATE_]anon_code_attachment_file. The name may end in a number and the file may start with one,
/// so only the whole download tells who owns "group_1_101_5001_k.cu".
class CanvasNames {
 public:
  explicit CanvasNames(const submission::Names& files, std::set<std::string> known_ids = {});
  std::optional<Claim> claim_of(const std::string& file) const;

 private:
  struct Reading {
    Claim claim;
    /// The attachment id is empty for a text or a link.
    std::string attachment;
  };
  /// Returns up to two readings. The first takes the earlier number as the user id.
  static std::vector<Reading> readings_of(const std::string& file);
  bool is_second_likelier(const Reading& first, const Reading& second) const;

  std::set<std::string> known_ids_;
  /// The attachment ids of all readings are indexed by name and then by user id.
  std::map<std::string, std::map<std::string, std::set<std::string>>> attachments_;
  std::map<std::string, std::set<std::string>> names_by_user_;
  /// These sets hold the logarithms of the ids in unambiguous file names.
  std::set<double> clear_users_;
  std::set<double> clear_attachments_;
};

}  // namespace warpmark::intake
