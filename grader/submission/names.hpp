#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

/// The names of people and files, in any script.
namespace warpmark::submission {

/// The steps of a path.
using Names = std::vector<std::string>;

/// Composed UTF-8 (NFC). A name that is not UTF-8 is taken to be in `old_encoding`.
std::string composed(std::string_view name, const char* old_encoding);
/// The runs of letters and digits, without case and accents: "O'Néil, Zoë" is o, neil, zoe.
std::vector<std::string> plain_words(std::string_view text);
/// The same, run together.
std::string folded(std::string_view text);
/// Printable, on one line, and short enough for a table.
std::string shown(std::string_view name);
/// The first ten, and how many more there are.
std::string some_of(std::vector<std::string> names);
/// Differs from `name` only where that could not be a file's name.
std::string safe_id(std::string_view name);

/// What systems and version control leave behind, and no student means to hand in.
bool is_metadata(std::string_view name);
bool is_build_file(const fs::path& file);
/// "lab" for "lab.tar.gz"; empty if the name is not an archive's.
std::string archive_stem(const std::string& name);
/// Without what platforms and browsers add to a name that is taken: "a-1.cu" and "a (2).cu" are
/// "a.cu".
std::string without_copy_suffix(const std::string& name);

}  // namespace warpmark::submission
