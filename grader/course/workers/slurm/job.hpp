#pragma once

#include "course/workers/slurm/site.hpp"
#include "course/workers/slurm/spool.hpp"

namespace warpmark::workers::slurm {

/// What the names of all jobs that work for this spool start with. A coordinator finds those of an
/// earlier one by it, so there is no job id that could be lost.
std::string job_prefix(const Spool& spool);

/// The options of sbatch that say what each task needs.
std::vector<std::string> demands_of(const Batch& batch, const Site& site);

/// Writes the files of a job array with one task a share, and submits it. Returns the array's name.
/// Throws Failure.
std::string submit_array(const Batch& batch, const Message& settings, const Site& site,
                         const Spool& spool, const std::vector<Share>& shares);

}  // namespace warpmark::workers::slurm
