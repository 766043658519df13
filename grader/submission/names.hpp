#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace warpmark::submission {

using Names = std::vector<std::string>;

/// Returns UTF-8 in NFC. A name that is not UTF-8 is decoded from `old_encoding`.
std::string composed(std::string_view name, const char* old_encoding);
/// Drops case, accents and punctuation: "O'Néil, Zoë" gives o, neil, zoe.
std::vector<std::string> plain_words(std::string_view text);
std::string folded(std::string_view text);
/// Makes the name printable, single-line and short enough for a table.
std::string shown(std::string_view name);
std::string some_of(std::vector<std::string> names);
/// Changes `name` only as far as needed to make it a file name.
std::string safe_id(std::string_view name);

bool is_metadata(std::string_view name);
bool is_build_file(const fs::path& file);
/// Returns "lab" for "lab.tar.gz", or "" if the name is not an archive's.
std::string archive_stem(const std::string& name);
/// Undoes the renaming of duplicates: "a-1.cu" and "a (2).cu" become "a.cu".
std::string without_copy_suffix(const std::string& name);

}  // namespace warpmark::submission
