#pragma once

#include <functional>
#include <optional>
#include <string>

#include "support/files.hpp"

namespace warpmark::site {

struct ServeOptions {
  fs::path folder;
  std::string listen = "127.0.0.1:8080";
  /// With 0, there is one job a core, or 64 on a cluster.
  unsigned jobs = 0;
  bool slurm = false;
  std::optional<fs::path> site;
};

/// Serves until a signal comes. Throws UsageError or CannotRun if it cannot start.
void serve(const ServeOptions& options);

}  // namespace warpmark::site
