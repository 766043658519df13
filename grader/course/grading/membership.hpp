#pragma once

#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/policy.hpp"

/// Who is in the class: each download adds to it, and only the instructor takes anyone out.
namespace warpmark::grading {

/// The hashes of the downloads that a gradebook was given, the oldest first.
using Downloads = std::vector<std::string>;

std::string hash_of_download(const std::vector<gradebook::Entry>& entries);

/// Whether its folder still holds what was handed in.
bool is_intact(const gradebook::Entry& entry);

struct Joined {
  /// The download's submissions that count.
  std::vector<gradebook::Entry> taken;
  /// The earlier ones that still count.
  std::vector<gradebook::Entry> carried;
  std::vector<std::string> remarks;
  /// The gradebook has not seen the download before.
  bool is_new = false;
};

/// Where both have work of a student, the later counts, or with `force` the download's. A download
/// that is among `downloads` has its age from there, and another is appended. `policy` is the one
/// that the earlier work was marked under.
Joined join_download(std::vector<gradebook::Entry> download, std::vector<gradebook::Entry> earlier,
                     Downloads& downloads, const gradebook::Policy& policy, bool force);

/// Takes students out of the class, or puts them back. Their results and overrides stay in the
/// gradebook. Returns their ids, or throws UsageError and changes nothing.
std::vector<std::string> set_removed(gradebook::Gradebook& book,
                                     const std::vector<std::string>& students, bool is_removed);

}  // namespace warpmark::grading
