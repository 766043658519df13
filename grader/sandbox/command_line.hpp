#pragma once

#include "sandbox/sandbox.hpp"

namespace warpmark::sandbox {

/// Where bubblewrap reports the start and the end of the command, as lines of JSON.
inline constexpr int kStatusDescriptor = 199;
/// Where it reads the seccomp filter, if the job has this descriptor.
inline constexpr int kFilterDescriptor = 198;

/// The bubblewrap command that confines the job.
std::vector<std::string> confining_command(const Job& job);

}  // namespace warpmark::sandbox
