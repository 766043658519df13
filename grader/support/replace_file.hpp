#pragma once

#include "support/files.hpp"

namespace warpmark {

/// Writes atomically, given one writer per folder at a time. Throws CannotRun on failure.
void replace_file(const fs::path& path, std::string_view content);

}  // namespace warpmark
