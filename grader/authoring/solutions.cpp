#include "authoring/solutions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/spec/loading.hpp"
#include "submission/submission.hpp"
#include "support/text.hpp"

namespace warpmark::authoring {
namespace {

using spec::Node;

Files::iterator file_named(const Node& name, Files& files) {
  const auto found = files.find(fs::path(name.text()).lexically_normal());
  if (found != files.end()) return found;
  std::vector<std::string> names;
  for (const auto& entry : files) names.push_back(entry.first);
  name.fail(
      fmt::format("the solution has no file '{}'.{}", name.text(), suggest(name.text(), names)));
}

void apply_edit(const Node& edit, Files& files) {
  std::string& text = file_named(edit["file"], files)->second;
  const std::string& old_text = edit["replace"].text();
  const size_t at = text.find(old_text);
  if (at == std::string::npos)
    edit["replace"].fail(fmt::format("this text is not in {}. Copy it from there, with its blanks.",
                                     edit["file"].text()));
  if (text.find(old_text, at + 1) != std::string::npos)
    edit["replace"].fail(fmt::format("this text is in {} more than once. Quote more of the place.",
                                     edit["file"].text()));
  text.replace(at, old_text.size(), edit["with"].is_empty() ? "" : edit["with"].text());
}

std::vector<std::string> parts_of(const Node& node, const spec::Assignment& assignment) {
  std::vector<std::string> ids;
  std::ranges::transform(assignment.parts, std::back_inserter(ids), &spec::Part::id);
  for (const Node& id : node.items_of("part")) {
    if (!assignment.part(id.text()))
      id.fail(fmt::format("there is no part '{}'. The parts are {}.", id.text(), join(ids, ", ")));
  }
  return node.items_of("part").empty() ? ids : node.texts_of("part");
}

Solution load_solution(const Node& node, const spec::Assignment& assignment,
                       const Files& reference) {
  const auto codes = [&](const char* key) {
    const std::vector<std::string> texts = node.texts_of(key);
    return Codes(texts.begin(), texts.end());
  };
  Solution solution{node["name"].text(), parts_of(node, assignment),
                    codes("finds"),      codes("reviews"),
                    reference,           fmt::format("{}:{}", node.file(), node.line())};
  for (const Node& name : node.items_of("remove"))
    solution.files.erase(file_named(name, solution.files));
  if (const Node* folder = node.find("folder")) {
    const fs::path path = assignment.folder / folder->text();
    if (!fs::is_directory(path))
      folder->fail(fmt::format("{} is no folder. Name one from the spec's folder.", path.string()));
    for (auto& [name, content] : read_folder(path)) solution.files[name] = std::move(content);
  }
  for (const Node& edit : node.items_of("edits")) apply_edit(edit, solution.files);
  if (solution.files == reference)
    node.fail("this is the reference solution again. Give it `edits`, `folder` or `remove`.");
  return solution;
}

}  // namespace

const spec::Shape& solutions_shape() {
  using spec::kRequired;
  using spec::list_of;
  using spec::map_of;
  using spec::Shape;
  static const Shape kEdit =
      map_of({{"file", Shape::Text, "A file of the solution.", kRequired},
              {"replace", Shape::Text, "Text that occurs there exactly once.", kRequired},
              {"with", Shape::Anything, "The text that takes its place.", kRequired}});
  static const Shape kSolution = map_of(
      {{"name", Shape::Text, "What is different about it.", kRequired},
       {"part", list_of(Shape::Text), "The parts to mark; by default all."},
       {"finds", list_of(Shape::Text), "Exactly these codes cost credits; [] if it is right.",
        kRequired},
       {"reviews", list_of(Shape::Text), "Exactly these codes go to review, besides for-a-marker."},
       {"remove", list_of(Shape::Text), "Files of the reference solution to leave out."},
       {"folder", Shape::Text, "Files to lay over the reference solution, from the spec's folder."},
       {"edits", list_of(kEdit), "Changes to the files."}});
  static const Shape kFile =
      map_of({{"format", Shape::Number, "1", kRequired},
              {"solutions", list_of(kSolution), "What `warpmark validate` marks.", kRequired}});
  return kFile;
}

std::vector<Solution> load_solutions(const spec::Assignment& assignment) {
  if (!fs::exists(assignment.folder / kSolutionsFile)) return {};
  const Node root = spec::load_as(assignment.folder / kSolutionsFile, solutions_shape());
  spec::check_shape(root, solutions_shape());
  spec::check_format(root);
  const Files reference = read_folder(assignment.material("reference"));
  std::vector<Solution> solutions;
  for (const Node& node : root["solutions"].items())
    solutions.push_back(load_solution(node, assignment, reference));
  return solutions;
}

Files read_folder(const fs::path& folder) {
  const submission::Submission listed = submission::open_folder(folder);
  Files files;
  for (const fs::path& file : listed.files) files[file] = listed.read(file);
  return files;
}

void write_folder(const fs::path& folder, const Files& files) {
  for (const auto& [name, content] : files) write_file(folder / name, content);
}

}  // namespace warpmark::authoring
