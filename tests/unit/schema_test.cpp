#include "authoring/schema.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fixtures.hpp"
#include "marking/checks/registry.hpp"
#include "support/text.hpp"

TEST_SUITE("schema") {

using namespace warpmark;
using namespace warpmark::test;
using nlohmann::json;

namespace {

json json_of(const spec::Node& node) {
  json value = node.is_map() ? json::object() : json::array();
  if (node.is_map()) {
    for (const spec::Node& entry : node.entries()) value[entry.key()] = json_of(entry);
  } else if (node.is_list()) {
    for (const spec::Node& item : node.items()) value.push_back(json_of(item));
  } else {
    const std::string text = node.is_empty() ? "" : node.text();
    value = json::parse(text, nullptr, false);
    if (!value.is_number() && !value.is_boolean()) value = text;
  }
  return value;
}

const json& schema() {
  static const json parsed = json::parse(authoring::json_schema());
  return parsed;
}

bool fits(const json& value, const json& rules);

bool has_fitting_entries(const json& value, const json& rules) {
  static const json kNoRules = json::object();
  const json& known = rules.contains("properties") ? rules["properties"] : kNoRules;
  const json& others =
      rules.contains("additionalProperties") ? rules["additionalProperties"] : kNoRules;
  for (const auto& [key, entry] : value.items()) {
    if (!fits(entry, known.contains(key) ? known[key] : others)) return false;
  }
  return true;
}

/// One keyword of JSON Schema, of those that warpmark writes.
bool obeys(const json& value, const std::string& keyword, const json& rules) {
  const json& rule = rules[keyword];
  const auto fits_value = [&](const json& other) { return fits(value, other); };
  const auto has_key = [&](const json& key) { return value.contains(key.get<std::string>()); };
  const auto fits_rule = [&](const json& item) { return fits(item, rule); };
  if (keyword == "$ref")
    return fits(value, schema().at(json::json_pointer(rule.get<std::string>().substr(1))));
  if (keyword == "type") return std::count(rule.begin(), rule.end(), json(value.type_name())) > 0;
  if (keyword == "enum") return std::count(rule.begin(), rule.end(), value) > 0;
  if (keyword == "const") return value == rule;
  if (keyword == "minimum") return !value.is_number() || value >= rule;
  if (keyword == "anyOf") return std::any_of(rule.begin(), rule.end(), fits_value);
  if (keyword == "allOf") return std::all_of(rule.begin(), rule.end(), fits_value);
  if (keyword == "required")
    return !value.is_object() || std::all_of(rule.begin(), rule.end(), has_key);
  if (keyword == "items")
    return !value.is_array() || std::all_of(value.begin(), value.end(), fits_rule);
  if (keyword == "if")
    return fits(value, rules.value(fits(value, rule) ? "then" : "else", json(true)));
  if (keyword == "properties" || keyword == "additionalProperties")
    return !value.is_object() || has_fitting_entries(value, rules);
  if (!contains("then else $schema title description definitions", keyword))
    FAIL("unknown keyword ", keyword);
  return true;
}

bool fits(const json& value, const json& rules) {
  if (rules.is_boolean()) return rules.get<bool>();
  for (const auto& entry : rules.items()) {
    if (!obeys(value, entry.key(), rules)) return false;
  }
  return true;
}

bool file_fits(const std::string& text) {
  return fits(json_of(spec::Node::parse(text, "")), schema());
}

}  // namespace

TEST_CASE("the bundled specs and the skeleton fit the schema") {
  std::vector<fs::path> files{source_path("examples/skeletons/kernel/assignment.yaml"),
                              source_path("examples/skeletons/kernel/solutions.yaml")};
  for (const fs::path& file : regular_files(source_path("specs"))) {
    const bool is_a_solution = std::distance(file.begin(), file.end()) > 2 &&
                               file.parent_path().filename() != "toolchains";
    if (file.extension() == ".yaml" && *file.begin() != "machines" && !is_a_solution)
      files.push_back(source_path("specs") / file);
  }
  CHECK(files.size() > 10);
  for (const fs::path& file : files) CHECK_MESSAGE(file_fits(read_file(file)), file.string());
}

TEST_CASE("the schema rejects what the loader rejects") {
  const std::string spec = read_file(source_path("examples/skeletons/kernel/assignment.yaml"));
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
           {"unit: GB", "units: GB"},
           {"title: On paper", ""},
           {"credits: 4", "credits: four"},
           {"kind: safe-kernels", "kind: safe_kernels"},
           {"kind: safe-kernels", "{kind: safe-kernels, tolerance: 1}"},
           {"output: true", "outputs: true"},
           {"kind: choice", "kind: quiz"}}) {
    CAPTURE(to);
    const Folder folder(Files{{"assignment.yaml", edited(spec, from, to)}});
    CHECK_FALSE(file_fits(edited(spec, from, to)));
    const Command command = test::warpmark({"solve", folder.string()});
    CHECK(command.status == 2);
    CHECK(contains(command.errors, "assignment.yaml:"));
  }
}

TEST_CASE("a misspelt key is named with its file, its line and the nearest key") {
  const std::string spec = read_file(source_path("examples/skeletons/kernel/assignment.yaml"));
  for (const std::string key :
       {"machines", "default", "says", "threads", "count", "hidden", "tolerance", "deductions"}) {
    const std::string slip = key.substr(0, key.size() - 1);
    const size_t line = split(spec.substr(0, spec.find(key + ": ")), '\n').size();
    const Folder folder(Files{{"assignment.yaml", edited(spec, key + ": ", slip + ": ")}});
    CHECK(test::warpmark({"solve", folder.string()}).errors ==
          fmt::format("warpmark: {}/assignment.yaml:{}: unknown key '{}'. Did you mean '{}'?\n",
                      folder.string(), line, slip, key));
  }
  const Folder folder(Files{{"assignment.yaml", edited(spec, "kind: results", "knd: results")}});
  CHECK(contains(test::warpmark({"solve", folder.string()}).errors, "Did you mean 'kind'?"));
}

TEST_CASE("a spec that warpmark writes reads as it was") {
  const spec::Node before = spec::Node::parse(
      R"({list: ['f(a, b)', '{n}', 'null', 'a: b', '# no', '', '*y'], text: "a\n b\n", none: []})",
      "");
  CHECK(json_of(spec::Node::parse(before.to_yaml(), "")) == json_of(before));
}

TEST_CASE("each kind and each of its settings is described") {
  CHECK(checks::kinds().size() >= 16);
  for (const auto& [name, kind] : checks::kinds()) {
    CAPTURE(name);
    CHECK((kind.on_files || kind.on_runs));
    for (const spec::Key& key : kind.shape().keys) CHECK(key.description.size() > 3);
  }
}

}  // TEST_SUITE("schema")
