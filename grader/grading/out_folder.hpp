#pragma once

#include "support/files.hpp"

namespace warpmark::grading {

/// The folders of `--out` that warpmark empties as it likes.
constexpr const char* kUnpackedFolder = "unpacked";
constexpr const char* kSimilarityFolder = "similarity";
constexpr const char* kClusterFolder = "cluster";

/// Throws UsageError, and makes nothing, if grading into it could destroy or hide someone's files.
void make_out_folder(const fs::path& out, const fs::path& download);

}  // namespace warpmark::grading
