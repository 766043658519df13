#include "authoring/released_program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "execution/cache/entries.hpp"
#include "marking/pipeline/reference.hpp"
#include "support/text.hpp"

namespace warpmark::authoring {
namespace {

using spec::Node;

Node list_of_texts(const std::string& key, const std::vector<std::string>& texts) {
  std::vector<Node> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(Node::scalar("", text));
  return Node::list(key, items);
}

Node with_own_arguments(Node node, const spec::Case& test_case) {
  for (const Node& entry : node.entries_of("arguments")) {
    const std::string& name = entry.key();
    if (entry.is_map() || !contains(entry.text(), "{")) continue;
    node = node.with(node["arguments"].with(entry.with_text(
        test_case.texts.contains(name) ? test_case.texts.at(name)
                                       : std::to_string(test_case.arguments.at(name).from))));
  }
  return node;
}

Node released_case(const spec::Case& test_case, const spec::Program& program,
                   const fs::path& folder, ReleasedPart& released) {
  Node node =
      with_own_arguments(test_case.place, test_case).with(Node::scalar("name", test_case.name));
  for (const char* key : {"inputs", "expected", "outputs", "command"}) node = node.without(key);
  const auto copied = [&](const plan::CaseFile& file, const fs::path& name) {
    released.copies[folder / name] = file.path;
    return (folder / name).string();
  };
  for (const auto& [key, files] :
       {std::pair("inputs", &test_case.inputs), {"expected", &test_case.expected}}) {
    std::vector<Node> entries;
    for (const plan::CaseFile& file : *files)
      entries.push_back(Node::scalar(file.name, copied(file, fs::path(key) / file.name)));
    if (!entries.empty()) node = node.with(Node::map(key, entries));
  }
  if (!test_case.input_file.path.empty())
    node = node.with(Node::scalar("input_file", copied(test_case.input_file, "stdin")));
  if (!test_case.outputs.empty()) node = node.with(list_of_texts("outputs", test_case.outputs));
  if (!test_case.command.empty()) node = node.with(list_of_texts("command", test_case.command));
  if (!node.find("weight")) return node;
  const double credits =
      std::ranges::find(program.stakes, test_case.stake, &spec::Stake::id)->credits;
  return node.without("weight").with(Node::scalar("credits", fmt::format("{}", credits)));
}

/// A harness may choose a data file by a case's arguments. Only running it shows which.
std::set<std::string> files_of_hidden_cases(const spec::Assignment& assignment,
                                            const spec::Part& part, pipeline::Options options) {
  const spec::Program& program = *part.program;
  const auto may_be_data = [](const plan::GivenFile& file) {
    return !cache::goes_into_a_build(file.name);
  };
  const auto may_choose_a_file = [](const spec::Case& each) {
    return each.is_hidden && each.inputs.empty() && each.input_file.path.empty();
  };
  if (std::ranges::none_of(program.plan.harness, may_be_data) ||
      std::ranges::none_of(program.cases, may_choose_a_file))
    return {};
  options.watches_files = true;
  std::set<std::string> hidden;
  std::set<std::string> visible;
  try {
    if (!pipeline::has_reference(assignment)) throw CannotRun("there is no reference solution.");
    pipeline::Reference reference(assignment, program, {}, options);
    for (const spec::Case& test_case : program.cases) {
      if (options.quick && test_case.needs_memory > 0) continue;
      const std::set<std::string>& opened = reference.run({&test_case}).opened;
      (test_case.is_hidden ? hidden : visible).insert(opened.begin(), opened.end());
    }
  } catch (const CannotRun& problem) {
    program.place["harness"].fail(
        fmt::format("these files may hold the data of hidden cases, and no run can tell which: {} "
                    "Name each data "
                    "file under the `inputs` of its case.",
                    problem.what()));
  }
  std::erase_if(hidden, [&](const std::string& name) { return visible.contains(name); });
  return hidden;
}

/// The list names the same folders as the spec's did, since those are searched for headers.
std::vector<std::string> released_harness(const spec::Assignment& assignment,
                                          const spec::Part& part, const pipeline::Options& options,
                                          ReleasedPart& released) {
  const plan::Plan& plan = part.program->plan;
  const std::set<std::string> hidden = files_of_hidden_cases(assignment, part, options);
  const fs::path root = fs::path("harness") / part.id;
  std::set<std::string> listed;
  for (const plan::GivenFile& file : plan.harness) {
    const fs::path name = file.name;
    if (file.path.empty()) continue;
    if (hidden.contains(name) || hidden.contains(name.filename())) {
      released.remarks.push_back(
          fmt::format("{} is left out, since only hidden cases open it.", file.path.string()));
      continue;
    }
    released.copies[root / name] = file.path;
    listed.insert(root);
    if (contains("/" + file.name, "/.")) listed.insert(root / name);
    for (const std::string& folder : plan.harness_folders) {
      if (file.name.starts_with(folder + "/")) listed.insert(root / folder);
    }
  }
  return {listed.begin(), listed.end()};
}

}  // namespace

Node release_program(const spec::Assignment& assignment, const spec::Part& part,
                     const pipeline::Options& options, ReleasedPart& released) {
  const spec::Program& program = *part.program;
  Node node = program.place;
  for (const char* key : {"reference", "leave_out", "command", "outputs", "groups", "may_pass"})
    node = node.without(key);
  std::vector<Node> cases;
  std::vector<Node> groups;
  bool has_a_case = false;
  for (const spec::Case& test_case : program.cases) {
    if (test_case.is_hidden) continue;
    has_a_case |= test_case.needs_memory == 0 && !test_case.is_only_for_checks;
    cases.push_back(released_case(test_case, program,
                                  fmt::format("cases/{}/{}", part.id, cases.size() + 1), released));
    if (test_case.place.find("group") &&
        std::ranges::count(groups, test_case.stake, &Node::key) == 0)
      groups.push_back(program.place["groups"][test_case.stake]);
  }
  if (!has_a_case)
    node["cases"].fail("students would have no case to run. Add one that is not hidden.");
  node = node.with(Node::list("cases", cases));
  if (!groups.empty()) node = node.with(Node::map("groups", groups));
  const std::vector<std::string> harness = released_harness(assignment, part, options, released);
  return harness.empty() ? node.without("harness") : node.with(list_of_texts("harness", harness));
}

}  // namespace warpmark::authoring
