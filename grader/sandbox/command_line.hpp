#pragma once

#include "sandbox/confinement.hpp"
#include "sandbox/sandbox.hpp"

/// The commands that confine a job.
namespace warpmark::sandbox {

/// Where both report that the job has ended, and the keeper its two other outcomes.
inline constexpr int kStatusDescriptor = 199;
inline constexpr std::string_view kHasEnded = "exit-code";
inline constexpr std::string_view kTooManyProcesses = "too-many-processes";
inline constexpr std::string_view kHasFailed = "failed-to-start";
/// Both report a signal as a shell does: in their exit status, added to this.
inline constexpr int kSignalBase = 128;
/// Where bubblewrap reads the seccomp filter, if the job has this descriptor.
inline constexpr int kFilterDescriptor = 198;

/// For both, the folder tmp in `scratch` is the job's /tmp, and spawn() clears the environment.
/// This one keeps to the options of bubblewrap 0.4.0, which RHEL 8 has.
std::vector<std::string> bubblewrap_command(const Job& job, const fs::path& scratch);
/// As landlock/main.cpp reads it. That helper may fill `scratch`.
std::vector<std::string> keeper_command(const Job& job, Level level, const fs::path& scratch);

}  // namespace warpmark::sandbox
