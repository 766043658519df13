#pragma once

#include "support/files.hpp"
#include "support/hash.hpp"

namespace warpmark {

/// Adds a name and the bytes of a file of any size. Gradebooks keep hashes that were made this way.
void add_file(Hash& hash, const fs::path& name, const fs::path& file);

std::string file_hash(const fs::path& file);

}  // namespace warpmark
