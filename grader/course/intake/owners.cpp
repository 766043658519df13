#include "course/intake/owners.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

submission::Names from(const submission::Names& names, size_t first) {
  return {names.begin() + static_cast<ptrdiff_t>(std::min(first, names.size())), names.end()};
}

std::string joined(const submission::Names& names, size_t count, std::string_view separator) {
  return join({names.begin(), names.begin() + static_cast<ptrdiff_t>(count)}, separator);
}

std::optional<Claim> folder_claim(const submission::Names& path, bool is_folder) {
  if (path[0] == ".." || path[0] == "/") return std::nullopt;
  if (is_folder || path.size() > 1) return Claim{path[0], path[0], from(path, 1)};
  const std::string stem = submission::archive_stem(path[0]);
  return stem.empty() ? std::nullopt : std::optional(Claim{stem, stem, path});
}

/// Moodle's format is Name_123_assignsubmission_file, then "/", "_/" or "_" and the file's name.
std::optional<Claim> moodle_claim(const submission::Names& path, bool /*is_folder*/) {
  const submission::Names words = split(path[0], '_');
  const size_t marker = std::ranges::find(words, "assignsubmission") - words.begin();
  if (marker == 0 || marker + 1 >= words.size()) return std::nullopt;
  const bool has_id = marker > 1 && is_whole_number(words[marker - 1]);
  Claim claim{has_id ? words[marker - 1] : "", joined(words, has_id ? marker - 1 : marker, " "),
              from(path, 1)};
  const std::string file = join(from(words, marker + 2), "_");
  if (!file.empty()) claim.path.insert(claim.path.begin(), file);
  claim.is_typed = words[marker + 1] != "file";
  // The default group has no number, and Moodle takes no feedback for it.
  if (has_id)
    claim.folder = joined(words, marker + 2, "_") + (words.size() > marker + 2 ? "_" : "");
  return claim;
}

/// ILIAS's format is Last_First_login_123. Names may hold underscores, so only the number is sure.
std::optional<Person> ilias_person(const std::string& folder) {
  const submission::Names words = split(folder, '_');
  if (words.size() < 4 || !is_whole_number(words.back())) return std::nullopt;
  return Person{words.back(), words.size() == 4 ? words[1] + " " + words[0]
                                                : joined(words, words.size() - 1, " ")};
}

std::optional<Claim> ilias_claim(const submission::Names& path, bool is_folder) {
  const size_t folders = path.size() - (is_folder ? 0 : 1);
  if (folders == 0) return std::nullopt;
  Claim claim;
  if (const auto person = ilias_person(path[0])) {
    claim = {person->id, person->name, from(path, 1)};
  } else if (const submission::Names words = split(path[0], ' ');
             words.size() == 2 && is_whole_number(words[1])) {
    claim.member = folders > 1 ? ilias_person(path[1]) : std::nullopt;
    claim.name = path[0];
    claim.path = from(path, claim.member ? 2 : 1);
  } else {
    return std::nullopt;
  }
  const size_t dash = claim.path.size() == 1 ? claim.path[0].find(" - ") : std::string::npos;
  if (dash != std::string::npos && dash + 3 < claim.path[0].size()) {
    const std::string label = submission::folded(claim.path[0].substr(0, dash));
    claim.late = label == "latesubmission" || label.starts_with("versp");
    if (claim.late) claim.path[0].erase(0, dash + 3);
  }
  return claim;
}

std::optional<Claim> gradescope_claim(const submission::Names& path, bool is_folder) {
  const submission::Names words = split(path[0], '_');
  if (words.size() != 2 || words[0] != "submission" || !is_whole_number(words[1]) ||
      (!is_folder && path.size() == 1))
    return std::nullopt;
  return Claim{"", path[0], from(path, 1)};
}

}  // namespace

std::optional<Claim> claim_of(Platform platform, const submission::Names& path, bool is_folder) {
  switch (platform) {
    case Platform::Folders: return folder_claim(path, is_folder);
    case Platform::Moodle: return moodle_claim(path, is_folder);
    case Platform::Canvas: return std::nullopt;
    case Platform::Ilias: return ilias_claim(path, is_folder);
    case Platform::Gradescope: return gradescope_claim(path, is_folder);
  }
  return std::nullopt;
}

}  // namespace warpmark::intake
