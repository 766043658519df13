#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

/// What stands in for bubblewrap where there are no namespaces. Landlock and seccomp confine the
/// job. Its tracer, the keeper, shows it the paths that it would have under bubblewrap, and does
/// for it what those two cannot allow in part.
namespace warpmark::landlock {

enum class Access { Read, Write, Device, Hidden };

struct Place {
  std::string host;
  std::string inside;
  Access access = Access::Read;
};

/// The job's names for the host's files. It is no defence: a job can get round it with `..`.
class View {
 public:
  /// Adds /, /tmp, /dev and /proc, and makes the first two in `scratch`.
  View(const std::vector<Place>& places, const fs::path& scratch);

  const std::vector<Place>& places() const { return places_; }
  /// Both leave a relative path as it is.
  std::string to_host(const std::string& path) const;
  std::string to_inside(const std::string& path) const;
  /// For a host path without links.
  bool is_writable(const std::string& path) const;

 private:
  const Place* covering_file(const Place& place, const std::string& host) const;

  std::vector<Place> places_;
};

/// For plain absolute paths; "" stands for the root.
bool starts_with_folder(const std::string& path, const std::string& folder);

}  // namespace warpmark::landlock
