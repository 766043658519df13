#include "marking/spec/script_files.hpp"

#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::spec {

std::vector<std::string> command_of_script(const Node& check) {
  return check["run"].is_list() ? check.texts_of("run") : split_words(check["run"].text());
}

std::vector<plan::CaseFile> files_of_script(const Node& check, const fs::path& spec_folder) {
  if (check.text_or("kind", "") != "script") return {};
  const fs::path folder = fs::absolute(spec_folder).lexically_normal();
  std::set<fs::path> paths;
  for (const fs::path word : command_of_script(check)) {
    if (word.is_relative() && fs::is_regular_file(folder / word))
      paths.insert((folder / word).lexically_normal());
  }
  for (const Node& item : check.items_of("files")) {
    for (const fs::path& path : paths_matching(item, folder)) {
      if (!fs::is_directory(path)) paths.insert(path);
      for (const fs::path& file :
           fs::is_directory(path) ? regular_files(path) : std::vector<fs::path>())
        paths.insert(path / file);
    }
  }
  if (paths.empty())
    check["run"].fail(
        "this names no file in the spec's folder. Write one such as `python3 check.py`.");
  std::vector<plan::CaseFile> files;
  for (const fs::path& path : paths) {
    files.push_back({path.lexically_relative(folder), path});
    if (files.back().name.starts_with(".."))
      check.fail("a script's files must lie in the spec's folder. Move them there.");
  }
  return files;
}

}  // namespace warpmark::spec
