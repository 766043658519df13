#include "submission/candidates.hpp"

#include <algorithm>

#include "submission/file_kind.hpp"
#include "submission/names.hpp"
#include "support/own_files.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

bool is_leftover(const fs::path& file) {
  const std::string name = file.filename();
  const std::vector<std::string> words = plain_words(file.stem().string());
  if (!words.empty() && is_one_of(words.back(), "log|out|output|stdout")) return true;
  return has_extension(file, ".bak|.err|.log|.old|.orig|.out|.save") || name.ends_with('~') ||
         name.starts_with('#') || is_kept_aside(file);
}

}  // namespace

Naming naming_of(const fs::path& file, const fs::path& wanted) {
  if (lower(without_copy_suffix(file.filename())) == lower(wanted.filename().string()) ||
      lower(file.filename().string()) == lower(wanted.filename().string()))
    return Naming::Exact;
  if (is_leftover(file)) return Naming::Leftover;
  return holds_stem(file.filename(), wanted) ? Naming::Similar : Naming::Other;
}

bool is_called_old(const fs::path& file) {
  const std::vector<std::string> words = plain_words(file.string());
  const auto says = [&](std::string_view choices) {
    return std::ranges::any_of(words, [&](const std::string& word) {
      return is_one_of(word.substr(0, word.find_first_of("0123456789")), choices);
    });
  };
  return says("old|older|outdated|obsolete|previous|draft|drafts|entwurf|backup|backups|bak") &&
         !says("new|final|latest");
}

bool holds_stem(const std::string& text, const fs::path& wanted) {
  std::string stem = folded(wanted.stem().string());
  if (stem.size() > 1 && stem.ends_with('s')) stem.pop_back();
  return contains(folded(text), stem);
}

}  // namespace warpmark::submission
