#pragma once

#include "course/workers/batch.hpp"

/// What `warpmark worker` does.
namespace warpmark::workers {

/// Marks what the coordinator sends over the socket on standard input, until it hangs up.
void serve_coordinator();

/// Marks one array task's share of the submissions into result files.
void work_on_share(const fs::path& share_file);

/// A result in which each part is `not-run`. The detail is for the instructor alone.
result::Result unmarked(const spec::Assignment& assignment, const pipeline::Options& options,
                        const fs::path& folder, const std::string& why, const std::string& detail);

}  // namespace warpmark::workers
