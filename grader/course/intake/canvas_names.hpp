#pragma once

#include <map>
#include <set>

#include "course/intake/owners.hpp"

namespace warpmark::intake {

/// Canvas calls a file name[_LATE]_user_attachment_file, name[_LATE]_user_text.html, or
/// [LATE_]anon_code_attachment_file. The name may end in a number and the file may start with one,
/// so it takes the whole download to tell whose "group_1_101_5001_k.cu" is.
class CanvasNames {
 public:
  /// `known_ids` are those of the roster.
  explicit CanvasNames(const submission::Names& files, std::set<std::string> known_ids = {});
  std::optional<Claim> claim_of(const std::string& file) const;

 private:
  struct Reading {
    Claim claim;
    /// Empty for a text or a link.
    std::string attachment;
  };
  /// One, or two of which the first takes the earlier number for the user's.
  static std::vector<Reading> readings_of(const std::string& file);
  bool is_second_likelier(const Reading& first, const Reading& second) const;

  std::set<std::string> known_ids_;
  /// By name and user, in any reading.
  std::map<std::string, std::map<std::string, std::set<std::string>>> attachments_;
  std::map<std::string, std::set<std::string>> names_by_user_;
  /// The logarithms of the ids in those names that have one reading only.
  std::set<double> clear_users_;
  std::set<double> clear_attachments_;
};

}  // namespace warpmark::intake
