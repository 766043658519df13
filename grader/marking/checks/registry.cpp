#include "marking/checks/registry.hpp"

#include <fmt/format.h>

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
