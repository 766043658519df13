#include "marking/spec/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "marking/spec/extension.hpp"
#include "marking/spec/format.hpp"
#include "marking/spec/loading.hpp"
#include "marking/spec/machine_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr const char* kRootFile = "assignment.yaml";

fs::path find_root_file(const std::string& name) {
  const fs::path bundled = data_directory() / "specs";
  if (fs::is_regular_file(name) && fs::path(name).has_extension()) return name;
  for (const fs::path& folder : {fs::path(name), bundled / name}) {
    if (fs::is_regular_file(folder / kRootFile)) return folder / kRootFile;
  }
  std::vector<std::string> names;
  for (const fs::path& file : regular_files(bundled)) {
    if (file.filename() == kRootFile) names.push_back(file.parent_path());
  }
  throw UsageError(fmt::format("'{}' is no bundled assignment, and no folder with an {}.{}", name,
                               kRootFile, suggest(name, names)));
}

Node part_file(const Node& name, const fs::path& folder) {
  const fs::path file = folder / name.text();
  if (!fs::is_regular_file(file))
    name.fail(fmt::format("the part file {} does not exist. Create it, or take it off this list.",
                          file.string()));
  return load_as(file, part_shape());
}

void load_constants(const Node& root, const Draw& draw, Assignment& assignment) {
  assignment.variants =
      draw_variants(root.entries_of("variants"), assignment.name, draw, assignment.bindings);
  if (!assignment.variants.empty()) assignment.student = draw.student;
  assignment.variant_tag =
      root.text_or("variant", tag_of(assignment.variants, assignment.bindings));
  for (const Node& entry : root.entries_of("constants")) {
    if (std::ranges::count(assignment.variants, entry.key(), &Variant::name) > 0)
      entry.fail("a variant has this name. Remove one of the two.");
    models::Value value = Expression(entry).value(assignment.bindings);
    assignment.bindings[entry.key()] = std::move(value);
  }
}

void mark_what_varies(const Node& root, Assignment& assignment) {
  std::set<std::string> varying;
  const auto varies = [&](const Expression& expression) {
    return std::ranges::any_of(expression.names(), [&](const std::string& name) {
      return varying.contains(name) || varying.contains(name.substr(0, name.find('.')));
    });
  };
  for (const Variant& variant : assignment.variants) varying.insert(variant.name);
  for (const Node& entry : root.entries_of("constants")) {
    if (varies(Expression(entry))) varying.insert(entry.key());
  }
  for (Part& part : assignment.parts) {
    for (Question& question : part.questions) {
      // A release turns variants into constants, so there any key may vary.
      question.varies = root.find("variant") != nullptr || varies(question.key);
      if (question.varies) varying.insert("$" + question.id);
    }
  }
}

}  // namespace

void check_format(const Node& root) {
  if (root["format"].text() != "1")
    root["format"].fail("this release reads format 1 only. Update warpmark, or write `format: 1`.");
}

uint64_t count_at(const Node& node, const Bindings& bindings) {
  const double value = Expression(node).evaluate_as(models::kNumber, bindings);
  if (!(value >= 1 && value <= 1e15) || value != std::round(value))
    node.fail(fmt::format("this is {}. Write a whole number from 1 on.", value));
  return static_cast<uint64_t>(value);
}

const Part* Assignment::part(const std::string& id) const {
  const auto found = std::ranges::find(parts, id, &Part::id);
  return found == parts.end() ? nullptr : &*found;
}

std::vector<const Part*> Assignment::chosen_parts(const std::vector<std::string>& ids) const {
  std::vector<const Part*> chosen;
  for (const Part& part : parts) {
    if (ids.empty() || std::ranges::count(ids, part.id) > 0) chosen.push_back(&part);
  }
  return chosen;
}

fs::path Assignment::material(const std::string& kind) const {
  const std::map<std::string, std::string> inside{
      {"exercises", "handout"}, {"student_template", "template"}, {"reference", "reference"}};
  const bool holds_its_own = is_self_check || std::ranges::any_of(inside, [&](const auto& entry) {
                               return fs::is_directory(folder / entry.second);
                             });
  fs::path beside = holds_its_own ? folder / inside.at(kind)
                                  : fs::canonical(folder).parent_path().parent_path() / kind / name;
  if (fs::is_directory(beside)) return beside;
  if (!holds_its_own && fs::is_directory(data_directory() / kind / name))
    return data_directory() / kind / name;
  const bool is_in_specs = fs::canonical(folder).parent_path().filename() == "specs";
  throw UsageError(
      fmt::format("{}: no such folder. The assignment '{}' needs it for this command; create it.",
                  (is_in_specs ? beside : folder / inside.at(kind)).string(), name));
}

std::optional<fs::path> Assignment::material_if_any(const std::string& kind) const {
  try {
    return material(kind);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::vector<fs::path> Assignment::secret_folders() const {
  std::vector<fs::path> folders{folder};
  for (const fs::path& specs :
       {fs::canonical(folder).parent_path(), fs::weakly_canonical(data_directory() / "specs")}) {
    folders.push_back(specs);
    folders.push_back(specs.parent_path() / "reference");
  }
  return folders;
}

models::Machine Assignment::machine_at(const Node& name_node) const {
  fs::path file;
  const std::string& machine = name_node.text();
  try {
    file = find_machine(machine, {folder, folder / "../machines"});
  } catch (const UsageError& error) {
    name_node.fail(error.what());
  }
  return load_machine(file);
}

Assignment load_assignment(const std::string& name, const Draw& draw) {
  const fs::path file = find_root_file(name);
  const Node root = load_as(file, assignment_shape());
  check_format(root);
  check_shape(root, assignment_shape());
  const auto setting = [&](const char* key, const char* usual) {
    return root.find(key) ? root[key] : Node::scalar(key, usual);
  };
  Assignment assignment;
  assignment.name = root["name"].text();
  assignment.title = root["title"].text();
  assignment.folder = file.has_parent_path() ? file.parent_path() : ".";
  assignment.answers_file = root.text_or("answers", "answers.yaml");
  assignment.tolerance = Expression(setting("tolerance", "1 %")).evaluate_as(models::kNumber, {});
  assignment.least_digits =
      static_cast<int>(std::min<uint64_t>(count_at(setting("least_digits", "3"), {}), 15));
  assignment.simulated_data_counts = root.flag("simulated_data_counts", true);
  assignment.is_self_check = root.flag("self_check", false);
  assignment.place = root;
  for (const Node& entry : root.entries_of("machines")) {
    assignment.bindings[entry.key()] =
        &assignment.machines.emplace_back(assignment.machine_at(entry));
  }
  load_constants(root, draw, assignment);
  Bindings known = assignment.bindings;
  for (const Node& item : root["parts"].items()) {
    Part part =
        load_part(item.is_map() ? item : part_file(item, assignment.folder), assignment, known);
    if (assignment.part(part.id))
      part.place["id"].fail("another part has this id. Choose a new one.");
    assignment.parts.push_back(std::move(part));
  }
  for (const Extension& extension : extensions()) extension.check(assignment);
  mark_what_varies(root, assignment);
  return assignment;
}

}  // namespace warpmark::spec
