#pragma once

#include "support/files.hpp"
#include "support/hash.hpp"

namespace warpmark {

/// Gradebooks store hashes made by this function, so its result must not change.
void add_file(Hash& hash, const fs::path& name, const fs::path& file);

std::string file_hash(const fs::path& file);

}  // namespace warpmark
