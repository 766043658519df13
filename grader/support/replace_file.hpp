#pragma once

#include "support/files.hpp"

namespace warpmark {

/// As write_file(), but whoever reads the file finds the old content or the new, even after a kill.
/// For one writer in a folder at a time. Throws CannotRun on failure.
void replace_file(const fs::path& path, std::string_view content);

}  // namespace warpmark
