#pragma once

#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/policy.hpp"

/// Each download adds to the class, and only the instructor removes anyone.
namespace warpmark::grading {

/// The list holds the hash of each download that a gradebook was given, oldest first.
using Downloads = std::vector<std::string>;

std::string hash_of_download(const std::vector<gradebook::Entry>& entries);

/// Returns true if the entry's folder still holds what was handed in.
bool is_intact(const gradebook::Entry& entry);

struct Joined {
  /// The class consists of those `taken` from the download and those `carried` over from before.
  std::vector<gradebook::Entry> taken;
  std::vector<gradebook::Entry> carried;
  std::vector<std::string> remarks;
  bool is_new = false;
};

/// If both lists have a student's work, the later counts; with `force`, the download's does. An
/// unknown download is appended to `downloads`. `earlier` was marked under `policy`.
Joined join_download(std::vector<gradebook::Entry> download, std::vector<gradebook::Entry> earlier,
                     Downloads& downloads, const gradebook::Policy& policy, bool force);

/// Removes students from the class or puts them back, keeping their results and overrides. Returns
/// their ids, or throws UsageError and changes nothing.
std::vector<std::string> set_removed(gradebook::Gradebook& book,
                                     const std::vector<std::string>& students, bool is_removed);

}  // namespace warpmark::grading
