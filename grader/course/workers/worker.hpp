#pragma once

#include "course/workers/batch.hpp"

namespace warpmark::workers {

/// Marks the tasks that arrive on the socket at standard input, until the coordinator closes it.
void serve_coordinator();

void work_on_share(const fs::path& share_file);

/// Returns a result in which each part is `not-run`. Only the instructor sees `detail`.
result::Result unmarked(const spec::Assignment& assignment, const pipeline::Options& options,
                        const fs::path& folder, const std::string& why, const std::string& detail);

}  // namespace warpmark::workers
