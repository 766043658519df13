#pragma once

#include "support/files.hpp"

namespace warpmark::gradebook {

/// Locks a folder against other commands. Throws UsageError if one holds it for `patience` seconds.
Descriptor lock_folder(const fs::path& folder, int patience);

/// A server holds this lock, which tells commands to share the database. Throws UsageError.
Descriptor lock_for_serving(const fs::path& folder);
bool is_served(const fs::path& folder);

}  // namespace warpmark::gradebook
