#include "course/intake/file_tree.hpp"

#include <algorithm>
#include <climits>

#include "support/error.hpp"

namespace warpmark::intake {
namespace {

bool is_below(const fs::path& path, const fs::path& folder) {
  return path.native().starts_with(folder.native() + "/");
}

bool holds_same(const fs::path& folder, const FileTree& tree, const fs::path& wrapper) {
  const auto is_same = [&](const fs::path& file, const FileTree::value_type& held) {
    const bool executable =
        (fs::status(folder / file).permissions() & fs::perms::owner_exec) != fs::perms::none;
    return wrapper / file == held.first && executable == held.second.executable &&
           read_file(folder / file, held.second.content.size() + 1) == held.second.content;
  };
  return fs::is_directory(folder) && std::ranges::equal(regular_files(folder), tree, is_same);
}

}  // namespace

bool is_taken(const FileTree& tree, const fs::path& path) {
  const auto next = tree.lower_bound(path);
  return next != tree.end() && (next->first == path || is_below(next->first, path));
}

bool has_room_for(const FileTree& tree, const fs::path& file) {
  for (fs::path step = file; !step.empty(); step = step.parent_path()) {
    if (tree.contains(step) || step.filename().native().size() > NAME_MAX) return false;
  }
  return !is_taken(tree, file);
}

fs::path wrapper_of(const std::vector<fs::path>& files) {
  fs::path wrapper = files.empty() ? "" : files.front().parent_path();
  for (const fs::path& file : files) {
    while (!wrapper.empty() && !is_below(file, wrapper)) wrapper = wrapper.parent_path();
  }
  return wrapper;
}

void write_tree(const FileTree& tree, const fs::path& wrapper, const fs::path& folder) {
  if (holds_same(folder, tree, wrapper)) return;
  const fs::path draft = folder.parent_path() / ".unpacking";
  fs::remove_all(draft);
  try {
    fs::create_directories(draft);
    for (const auto& [path, file] : tree) {
      const fs::path target = draft / (wrapper.empty() ? path : path.lexically_relative(wrapper));
      write_file(target, file.content);
      if (file.executable) fs::permissions(target, fs::perms::owner_exec, fs::perm_options::add);
    }
  } catch (const std::runtime_error& problem) {
    fs::remove_all(draft);
    throw CannotRun(problem.what());
  }
  fs::remove_all(folder);
  fs::rename(draft, folder);
}

}  // namespace warpmark::intake
