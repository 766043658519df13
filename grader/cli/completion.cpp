#include "cli/completion.hpp"

#include <algorithm>
#include <utility>

#include "marking/spec/assignment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace warpmark::cli {
namespace {

using Words = std::vector<std::string>;

Words bundled(const Parameter& parameter) {
  const bool is_machine = parameter.name == "--machine";
  const fs::path specs = data_directory() / "specs";
  Words names;
  std::error_code absent;
  for (const auto& entry :
       fs::directory_iterator(is_machine ? specs / "machines" : specs, absent)) {
    if (is_machine || fs::exists(entry.path() / "assignment.yaml"))
      names.push_back(entry.path().stem());
  }
  return names;
}

Words part_ids(const std::string& assignment) {
  Words ids;
  try {
    for (const spec::Part& part : spec::load_assignment(assignment).parts) ids.push_back(part.id);
  } catch (const UsageError&) {
    // The command itself will report the error.
  }
  return ids;
}

bool names_assignment(const Parameter& parameter) {
  return parameter.name == "assignment" || parameter.name == "--assignment";
}

Words within(const CommandShape& command, const Words& words) {
  const Parameter* awaited = nullptr;
  size_t position = 0;
  std::string assignment;
  const auto next_positional = [&] {
    return position < command.positionals.size() ? &command.positionals[position++] : nullptr;
  };
  for (size_t i = 1; i + 1 < words.size(); ++i) {
    if (words[i] == "--") return {};
    if (awaited || !words[i].starts_with('-')) {
      const Parameter* given = awaited ? std::exchange(awaited, nullptr) : next_positional();
      if (given && names_assignment(*given)) assignment = words[i];
      continue;
    }
    const auto option = std::ranges::find(command.options, words[i], &Parameter::name);
    if (option != command.options.end() && option->takes_value) awaited = &*option;
  }
  if (!awaited && words.back().starts_with('-')) {
    Words names;
    for (const Parameter& option : command.options) names.push_back(option.name);
    return names;
  }
  if (!awaited) awaited = next_positional();
  if (!awaited) return {};
  if (names_assignment(*awaited) || awaited->name == "--machine") return bundled(*awaited);
  return awaited->name == "--part" ? part_ids(assignment) : awaited->choices;
}

}  // namespace

Words completions(const std::vector<CommandShape>& commands, const Words& words) {
  if (words.empty()) return completions(commands, {""});
  Words offers;
  if (words.size() == 1) {
    for (const CommandShape& command : commands) offers.push_back(command.name);
    if (words[0].starts_with('-')) offers = {"--help", "--version"};
  } else if (const auto command = std::ranges::find(commands, words[0], &CommandShape::name);
             command != commands.end()) {
    offers = within(*command, words);
  }
  std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(words.back()); });
  std::ranges::sort(offers);
  return offers;
}

}  // namespace warpmark::cli
