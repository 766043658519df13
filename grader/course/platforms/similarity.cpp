#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/platforms/exports.hpp"
#include "submission/formats/sheet.hpp"
#include "submission/includes.hpp"
#include "submission/names.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {
namespace {

using submission::csv_line;

constexpr size_t kMostSourceBytes = 1 << 20;

/// The similarity tools parse only C++, so `k<<<g, b>>>(x)` becomes `k(g, b)(x)` and CUDA's
/// qualifiers are removed. Line numbers do not change.
std::string as_plain_cpp(const std::string& bytes) {
  std::string text = decode_text(bytes);
  for (size_t open = text.find("<<<"); open != std::string::npos; open = text.find("<<<", open)) {
    const size_t end = text.find(';', open);
    const size_t close = std::string_view(text).substr(open, end - open).rfind(">>>");
    if (close == std::string::npos) {
      open = end;
    } else {
      text.replace(open + close, 3, "  )").replace(open, 3, "(  ");
    }
  }
  for (const char* word : {"__global__", "__device__", "__host__", "__shared__", "__constant__",
                           "__managed__", "__restrict__", "__forceinline__", "__noinline__"})
    text = replace_all(std::move(text), word, "");
  return text.ends_with('\n') ? text : text + "\n";
}

/// The keys are flat names that end in .cpp, since MOSS takes no subfolders.
std::map<std::string, std::string> sources_in(const fs::path& folder) {
  std::map<std::string, std::string> sources;
  if (!fs::is_directory(folder)) return sources;
  for (const fs::path& file : submission::files_below(folder).value_or(std::vector<fs::path>{})) {
    if (!submission::is_c_text(file) || fs::file_size(folder / file) > kMostSourceBytes) continue;
    const std::string stem = join(submission::plain_words(submission::safe_id(file.string())), "_");
    std::string name = stem + ".cpp";
    for (int count = 2; sources.contains(name); ++count)
      name = fmt::format("{}_{}.cpp", stem, count);
    sources[name] = as_plain_cpp(read_file(folder / file));
  }
  return sources;
}

/// JPlag and MOSS read the folder, and Dolos reads the joined file.
void write_sources(const std::map<std::string, std::string>& sources, const fs::path& folder,
                   const fs::path& joined_file) {
  std::string joined;
  for (const auto& [name, text] : sources) {
    write_file(folder / name, text);
    joined += text;
  }
  write_file(joined_file, joined);
}

/// MOSS's protocol ends a name at a space.
std::string folder_name(const result::Student& student, std::set<std::string>& taken) {
  std::string name = student.file_stem;
  std::ranges::replace_if(
      name,
      [](char c) {
        return contains(" ,\"'=+@*?", {&c, 1});
      },
      '_');
  if (name.starts_with('-')) name[0] = '_';
  while (!taken.insert(name).second) name += '_';
  return name;
}

}  // namespace

Written write_for_similarity(const result::ClassResult& marks, const fs::path& starter,
                             const fs::path& folder) {
  fs::remove_all(folder);
  std::string info = csv_line({"filename", "full_name"});
  std::set<std::string> names;
  std::set<std::pair<std::string, std::string>> teams_work;
  for (const result::Student& student : marks.students) {
    stop_if_interrupted();
    // Older versions of Moodle repeat a team's work for each member.
    const auto team = student.platform.find("team");
    if (team != student.platform.end() &&
        !teams_work.emplace(team->second, student.submission_hash).second)
      continue;
    const auto sources = sources_in(student.folder);
    if (sources.empty()) continue;
    const std::string name = folder_name(student, names);
    write_sources(sources, folder / "submissions" / name, folder / "joined" / (name + ".cpp"));
    info += csv_line({"joined/" + name + ".cpp", student.name});
  }
  if (const auto given = sources_in(starter); !given.empty())
    write_sources(given, folder / "base", folder / "base.cpp");
  write_file(folder / "info.csv", info);
  return {{folder}};
}

}  // namespace warpmark::platforms
