#pragma once

#include "support/files.hpp"

/// docs/reference/limits.md states these limits.
namespace warpmark::term {

inline constexpr uint64_t kMostUploadBytes = 16 * kMiB;
/// These two limits hold for one student and one assignment.
inline constexpr uint64_t kMostHandedInBytes = 256 * kMiB;
inline constexpr int64_t kMostAttempts = 200;
inline constexpr int64_t kMostDraftFiles = 500;
inline constexpr uint64_t kMostHistoryBytes = 32 * kMiB;
inline constexpr int64_t kMostVersions = 30;
/// The answers form rewrites no longer file.
inline constexpr size_t kMostFormBytes = 64 << 10;
inline constexpr int64_t kMostFormLines = 4000;
inline constexpr int64_t kMostWaitingJobs = 3;
inline constexpr size_t kMostTextBytes = 4000;

}  // namespace warpmark::term
