#pragma once

#include "course/workers/slurm/site.hpp"
#include "course/workers/slurm/spool.hpp"

namespace warpmark::workers::slurm {

/// A coordinator finds an earlier one's jobs by this prefix of their names, so no job id is stored.
std::string job_prefix(const Spool& spool);

std::vector<std::string> demands_of(const Batch& batch, const Site& site);
std::vector<std::string> demands_of(const Site& site, uint64_t memory);
std::string script_for(const Site& site, const std::string& command);

/// Submits a job array with one task per share, and returns its name. Throws Failure.
std::string submit_array(const Batch& batch, const Message& settings, const Site& site,
                         const Spool& spool, const std::vector<Share>& shares);

}  // namespace warpmark::workers::slurm
