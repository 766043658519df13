#pragma once

#include "sandbox/confinement.hpp"
#include "sandbox/sandbox.hpp"

namespace warpmark::sandbox {

/// Bubblewrap reports kHasEnded on this descriptor; the Landlock helper may report all three.
inline constexpr int kStatusDescriptor = 199;
inline constexpr std::string_view kHasEnded = "exit-code";
inline constexpr std::string_view kTooManyProcesses = "too-many-processes";
inline constexpr std::string_view kHasFailed = "failed-to-start";
/// Both wrappers report a fatal signal as a shell does: exit status kSignalBase + signal.
inline constexpr int kSignalBase = 128;
inline constexpr int kFilterDescriptor = 198;

/// Uses only the options of bubblewrap 0.4.0 (RHEL 8). `scratch`/tmp becomes the job's /tmp.
std::vector<std::string> bubblewrap_command(const Job& job, const fs::path& scratch);
std::vector<std::string> landlock_command(const Job& job, Level level, const fs::path& scratch);

}  // namespace warpmark::sandbox
