#pragma once

#include <memory>
#include <optional>

#include "support/files.hpp"

namespace warpmark::jobs {

/// A Launcher runs `warpmark job FOLDER` somewhere.
class Launcher {
 public:
  virtual ~Launcher() = default;
  /// `memory` is what the job may need. Throws CannotRun.
  virtual void start(const fs::path& folder, uint64_t memory) = 0;
  /// Says how the job ended, or returns nothing while it lives. An ended job is forgotten.
  virtual std::optional<std::string> ending_of(const fs::path& folder) = 0;
  /// Asks the job to end. ending_of() tells when it has.
  virtual void stop(const fs::path& folder) = 0;
};

std::unique_ptr<Launcher> local_launcher();
/// Cancels the jobs that an earlier server left for `spool`. Throws UsageError or CannotRun.
std::unique_ptr<Launcher> slurm_launcher(const fs::path& spool,
                                         const std::optional<fs::path>& site_file);

}  // namespace warpmark::jobs
