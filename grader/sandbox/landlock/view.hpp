#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::landlock {

enum class Access { Read, Write, Device, Hidden };

struct Place {
  std::string host;
  std::string inside;
  Access access = Access::Read;
};

/// Maps the job's paths to the host's. This is no security boundary: `..` gets round it.
class View {
 public:
  /// Adds /, /tmp, /dev and /proc, and backs the first two with folders in `scratch`.
  View(const std::vector<Place>& places, const fs::path& scratch);

  const std::vector<Place>& places() const { return places_; }
  std::string to_host(const std::string& path) const;
  std::string to_inside(const std::string& path) const;
  /// `path` must be a host path with links resolved.
  bool is_writable(const std::string& path) const;

 private:
  const Place* covering_file(const Place& place, const std::string& host) const;

  std::vector<Place> places_;
};

/// Both paths must be absolute and normalised; "" stands for the root.
bool starts_with_folder(const std::string& path, const std::string& folder);

}  // namespace warpmark::landlock
