#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "marking/spec/loading.hpp"
#include "submission/includes.hpp"

namespace warpmark::spec {
namespace {

fs::path whole_path(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

class HarnessReader {
 public:
  HarnessReader(const Assignment& assignment, Program& program)
      : folder_(whole_path(assignment.folder)),
        program_(program),
        left_out_(program.place.texts_of("leave_out")) {
    for (const Case& test_case : program.cases) {
      for (const auto* files : {&test_case.inputs, &test_case.expected}) {
        for (const plan::CaseFile& file : *files) of_cases_.insert(whole_path(file.path));
      }
      if (!test_case.input_file.path.empty())
        of_cases_.insert(whole_path(test_case.input_file.path));
    }
  }

  void read() {
    for (const Node& item : program_.place.items_of("harness")) {
      for (const fs::path& path : paths_matching(item, folder_)) add(item, whole_path(path));
    }
    if (folders_.empty()) return;
    fs::path root = *folders_.begin();
    for (const fs::path& folder : folders_) {
      while (!is_within(folder, root)) root = root.parent_path();
    }
    for (const fs::path& folder : folders_) {
      if (folder != root) program_.plan.harness_folders.insert(folder.lexically_relative(root));
    }
    for (const fs::path& file : files_)
      program_.plan.harness.push_back(
          {file.lexically_relative(root), read_file(file, SIZE_MAX), file});
  }

 private:
  void add(const Node& item, const fs::path& path) {
    if (!fs::is_directory(path)) {
      if (is_the_students(path) && fs::exists(folder_ / item.text()))
        item.fail("one of the student's `files` has this name. Rename one.");
      folders_.insert(path.parent_path());
      return add_file(path);
    }
    if (is_within(folder_, path) || is_within(path, folder_ / "reference"))
      item.fail(
          "students get the whole harness, and this folder holds the spec or the solution. "
          "Give the lab a folder of its own.");
    folders_.insert(path);
    for (const fs::path& file : regular_files(path)) {
      const auto is_hidden = [](const fs::path& part) { return part.native().starts_with('.'); };
      if (std::ranges::none_of(file, is_hidden)) add_file(path / file);
    }
  }

  void add_file(const fs::path& file) {
    const std::string name = file.lexically_relative(folder_);
    const auto names_it = [&](const std::string& pattern) {
      const std::string_view plain(pattern.data(),
                                   pattern.size() - (pattern.ends_with('/') ? 1 : 0));
      return fnmatch(std::string(plain).c_str(), name.c_str(), FNM_LEADING_DIR) == 0 ||
             fnmatch(pattern.c_str(), file.filename().c_str(), 0) == 0;
    };
    if (!is_the_students(file) && !of_cases_.contains(file) &&
        std::ranges::none_of(left_out_, names_it) && std::ranges::count(files_, file) == 0)
      files_.push_back(file);
  }

  bool is_the_students(const fs::path& file) const {
    return std::ranges::any_of(program_.plan.files, [&](const fs::path& listed) {
      return listed.filename() == file.filename();
    });
  }

  const fs::path folder_;
  Program& program_;
  const std::vector<std::string> left_out_;
  std::set<fs::path> of_cases_;
  std::set<fs::path> folders_;
  std::vector<fs::path> files_;
};

/// Where the student's files are all headers, those are the work, and none may be left out.
void add_spare_headers(const Assignment& assignment, plan::Plan& plan) {
  if (std::ranges::none_of(plan.files, plan::is_source)) return;
  for (const fs::path listed : plan.files) {
    if (plan::is_source(listed) || !submission::is_c_text(listed)) continue;
    const std::optional<fs::path> folder = assignment.material_if_any("student_template");
    if (!folder) return;
    const std::vector<fs::path> files = regular_files(*folder);
    const auto file = std::ranges::find(files, listed.filename(), &fs::path::filename);
    if (file != files.end())
      plan.spare_headers.push_back({listed, read_file(*folder / *file), *folder / *file});
  }
}

}  // namespace

void load_harness(const Assignment& assignment, Program& program) {
  HarnessReader(assignment, program).read();
  add_spare_headers(assignment, program.plan);
}

}  // namespace warpmark::spec
