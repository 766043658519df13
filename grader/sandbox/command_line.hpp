#pragma once

#include "sandbox/sandbox.hpp"

namespace warpmark::sandbox {

/// The bubblewrap command that confines the job. It reports the command's start and end, as
/// lines of JSON, to `status_descriptor`.
std::vector<std::string> confining_command(const Job& job, int status_descriptor);

}  // namespace warpmark::sandbox
