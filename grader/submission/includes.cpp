#include "submission/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

constexpr size_t kMostHeaders = 5000;

/// Resolves `name` as on Windows: in any letter case, with backslashes or a hidden ".txt".
fs::path spelt_as_on_disk(const fs::path& place, const std::string& name) {
  fs::path found;
  for (const fs::path& step : fs::path(replace_all(name, "\\", "/"))) {
    fs::path spelling = step;
    std::error_code ignored;
    if (!fs::exists(place / found / step, ignored)) {
      for (const auto& entry : fs::directory_iterator(place / found, ignored)) {
        const std::string other = lower(entry.path().filename().string());
        if (other == lower(step.string()) || other == lower(step.string()) + ".txt")
          spelling = entry.path().filename();
      }
    }
    found /= spelling;
  }
  return found;
}

/// Follows #include lines without a preprocessor, so unused headers may be found too.
struct Includes {
  const std::vector<fs::path>& search_path;
  std::set<fs::path> files;
  /// An include path leads through these folders, so a copy needs them too.
  std::set<fs::path> folders;
  std::string text;

  void follow(const fs::path& file) {
    if (files.size() >= kMostHeaders || !files.insert(file).second) return;
    const std::string content = decode_text(read_file(file));
    text += content;
    for (const std::string& line : split(content, '\n')) {
      const std::string_view name = include_in(line);
      if (name.size() < 3 || name[1] == '/') continue;
      std::vector<fs::path> places = search_path;
      if (name.front() == '"') places.insert(places.begin(), file.parent_path());
      look_for(name.substr(1, name.size() - 2), places);
    }
  }

  void look_for(std::string_view written, const std::vector<fs::path>& places) {
    for (const fs::path& place : places) {
      const fs::path name = spelt_as_on_disk(place, std::string(written));
      const fs::path path = (place / name).lexically_normal();
      std::error_code ignored;
      const bool is_header =
          is_c_text(written) || std::ranges::any_of(search_path, [&](const fs::path& folder) {
            return is_within(path, folder);
          });
      if (!is_header || !fs::is_regular_file(path, ignored)) continue;
      fs::path step = place;
      for (const fs::path& part : name.parent_path())
        folders.insert(step =
                           part == ".." ? step.parent_path() : (part == "." ? step : step / part));
      return follow(path);
    }
  }
};

bool names_folder(const std::string& text, const std::string& name) {
  return std::ranges::any_of(
      std::array{"\"{}/", "\"./{}/", "\"{}\"", "\"./{}\"", "={}/", "=./{}/"},
      [&](const char* form) { return contains(text, replace_all(form, "{}", name)); });
}

void add_named_subfolders(const fs::path& home, const Submission& own, Includes& found) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(home, ignored)) {
    const std::string name = entry.path().filename();
    if (!fs::is_directory(entry.symlink_status()) || name.starts_with('.') ||
        !names_folder(found.text, name))
      continue;
    found.folders.insert(entry.path());
    if (!own.only_source) continue;
    for (const fs::path& file : files_below(entry.path()).value_or(std::vector<fs::path>{}))
      found.files.insert(entry.path() / file);
  }
}

}  // namespace

std::string_view include_in(std::string_view line) {
  for (const std::string_view word : {"#", "include"}) {
    line = trim(line);
    if (!line.starts_with(word)) return {};
    line.remove_prefix(word.size());
  }
  line = trim(line);
  if (!line.starts_with('"') && !line.starts_with('<')) return {};
  const size_t end = line.find(line.front() == '"' ? '"' : '>', 1);
  return end == std::string_view::npos ? std::string_view() : line.substr(0, end + 1);
}

bool is_c_text(const fs::path& file) {
  static const std::set<std::string> extensions{".cu",  ".cuh", ".c",   ".cc",  ".cpp",
                                                ".cxx", ".h",   ".hh",  ".hpp", ".hxx",
                                                ".inc", ".inl", ".ipp", ".tpp"};
  return extensions.contains(lower(file.extension().string()));
}

Submission with_dependencies(const Submission& own, std::vector<fs::path>& include_folders,
                             const std::vector<std::string>& arguments) {
  for (fs::path& folder : include_folders) {
    if (!fs::is_directory(folder))
      throw UsageError(
          fmt::format("{}: no such folder. Name a folder of headers after -I.", folder.string()));
    folder = fs::canonical(folder);
  }
  const fs::path home = fs::canonical(own.root);
  // System headers need no copy, since a build sees them in place.
  const auto needs_copy = [&](const fs::path& folder) {
    return !is_within(folder, "/usr") || is_within(home, "/usr");
  };
  std::vector<fs::path> copied;
  std::ranges::copy_if(include_folders, std::back_inserter(copied), needs_copy);
  Includes found{copied, {}, {copied.begin(), copied.end()}};
  for (const fs::path& file : own.files) {
    if (own.only_source ? file == own.only_source : is_c_text(file)) found.follow(home / file);
  }
  for (const std::string& argument : arguments) {
    found.text += '"' + argument + '"';
    const fs::path named = argument.substr(argument.find('=') + 1);
    const fs::path file = (home / named).lexically_normal();
    std::error_code ignored;
    if (named.is_relative() && fs::is_regular_file(file, ignored)) found.files.insert(file);
  }
  add_named_subfolders(home, own, found);

  Submission whole{home};
  for (const auto* paths : {&found.files, &found.folders}) {
    for (const fs::path& path : *paths) {
      while (!is_within(path, whole.root)) whole.root = whole.root.parent_path();
    }
  }
  const auto relative = [&](const fs::path& path) { return path.lexically_relative(whole.root); };
  if (whole.root != home) whole.folder = relative(home);
  if (own.only_source) whole.only_source = whole.folder / *own.only_source;
  for (const fs::path& file : own.files) {
    whole.files.push_back(whole.folder / file);
    found.files.erase(home / file);
  }
  std::ranges::transform(found.files, std::back_inserter(whole.files), relative);
  std::ranges::transform(found.folders, std::back_inserter(whole.empty_folders), relative);
  for (fs::path& folder : include_folders) {
    if (needs_copy(folder)) folder = relative(folder);
  }
  return whole;
}

}  // namespace warpmark::submission
