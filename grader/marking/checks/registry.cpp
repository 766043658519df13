#include "marking/checks/registry.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

std::map<std::string, Kind>& registry() {
  static std::map<std::string, Kind> all;
  return all;
}

}  // namespace

const spec::Table& Setup::table() const {
  if (!part.table) node.fail("this check needs a `table` in its part. Add one.");
  return *part.table;
}

std::string Setup::case_name() const {
  std::string name = node.text_or("case", "");
  std::vector<std::string> cases;
  for (const spec::Case& test_case : part.program->cases) cases.push_back(test_case.name);
  if (!name.empty() && std::ranges::count(cases, name) == 0)
    node["case"].fail(fmt::format("there is no case '{}'.{}", name, suggest(name, cases)));
  return name;
}

std::vector<const spec::Case*> Setup::cases() const {
  std::vector<std::string> names;
  std::ranges::transform(part.program->cases, std::back_inserter(names), &spec::Case::name);
  const auto fits = [](const std::string& name, const spec::Node& pattern) {
    return name == pattern.text() || fnmatch(pattern.text().c_str(), name.c_str(), 0) == 0;
  };
  const std::vector<spec::Node> patterns = node.items_of("case");
  for (const spec::Node& pattern : patterns) {
    if (std::ranges::none_of(names, [&](const std::string& name) { return fits(name, pattern); }))
      pattern.fail(
          fmt::format("there is no case '{}'.{}", pattern.text(), suggest(pattern.text(), names)));
  }
  std::vector<const spec::Case*> chosen;
  for (const spec::Case& each : part.program->cases) {
    if (patterns.empty() ? !each.is_only_for_checks
                         : std::ranges::any_of(patterns, std::bind_front(fits, each.name)))
      chosen.push_back(&each);
  }
  return chosen;
}

void Setup::expect_comparison() const {
  if (std::ranges::none_of(part.checks, [](const spec::Node& check) {
        return is_one_of(check.text_or("kind", ""), "results|output|files|script|withheld");
      }))
    node.fail("only a right result earns these credits. Add a check such as `results` or `files`.");
}

spec::Shape Kind::shape() const {
  std::vector<spec::Key> keys{{"kind", spec::one_of({name}), description, spec::kRequired}};
  keys.insert(keys.end(), settings.begin(), settings.end());
  return spec::map_of(std::move(keys));
}

Registration::Registration(Kind kind) {
  const std::string name = kind.name;
  if (!registry().emplace(name, std::move(kind)).second)
    throw std::logic_error("two check kinds are called " + name);
}

const std::map<std::string, Kind>& kinds() { return registry(); }

const Kind& kind_of(const spec::Node& check) {
  std::vector<std::string> names;
  for (const auto& entry : kinds()) names.push_back(entry.first);
  // A misspelt `kind` key is caught here, since no list of keys is known without the kind.
  for (const spec::Node& entry : check.find("kind") ? std::vector<spec::Node>() : check.entries()) {
    if (contains(suggest(entry.key(), {"kind"}), "Did you mean"))
      check.with_children({entry}).only({"kind"});
  }
  const std::string& name = check["kind"].text();
  if (!kinds().contains(name))
    check["kind"].fail(fmt::format("unknown check kind '{}'.{}", name, suggest(name, names)));
  return kinds().at(name);
}

}  // namespace warpmark::checks
