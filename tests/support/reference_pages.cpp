#include "reference_pages.hpp"

#include <fmt/format.h>

#include <set>

#include "marking/checks/registry.hpp"
#include "marking/spec/format.hpp"
#include "program_specs.hpp"
#include "support/text.hpp"

namespace warpmark::test {
namespace {

using spec::Shape;

std::string page_head(const char* title, const char* opening) {
  return fmt::format("# {}\n\n<!-- `./dev docs` writes this page from the code. -->\n\n{}\n", title,
                     opening);
}

std::string table_row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells)
    row.append(" ").append(replace_all(replace_all(cell, "|", "\\|"), "<", "\\<")).append(" |");
  return row + "\n";
}

std::string table_head(const std::vector<std::string>& names) {
  return "\n" + table_row(names) + table_row(std::vector<std::string>(names.size(), "---"));
}

std::string as_code(const std::vector<std::string>& words) {
  return words.empty() ? "" : "`" + join(words, "`, `") + "`";
}

std::string form_of(const Shape& shape) {
  switch (shape.form) {
    case Shape::Text: return "text";
    case Shape::Number: return "number";
    case Shape::Flag: return "true or false";
    case Shape::Expression: return "expression";
    case Shape::Anything: return "any value";
    case Shape::Check: return "[check](checks.md)";
    case Shape::Word: return "one of " + as_code(shape.words);
    case Shape::List: return "list of " + form_of(shape.inner.at(0));
    case Shape::Map: return "map";
    case Shape::Named: return "names to " + form_of(shape.inner.at(0));
    case Shape::Either: return form_of(shape.inner.at(0)) + " or " + form_of(shape.inner.at(1));
  }
  return "";
}

std::string key_rows(const Shape& shape, const std::string& path) {
  std::string rows;
  for (const Shape& inner : shape.inner)
    rows += key_rows(inner, shape.form == Shape::Named ? path + "NAME." : path);
  for (const spec::Key& key : shape.keys) {
    std::string meaning = key.description;
    if ((key.traits & spec::kRequired) != 0) meaning += " Required.";
    if ((key.traits & spec::kSecret) != 0) meaning += " Left out of a release.";
    rows += table_row({as_code({path + key.name}), form_of(key.shape), meaning});
    // A list of parts holds whole parts, which have a table of their own.
    if (key.name != "parts") rows += key_rows(key.shape, path + key.name + ".");
  }
  return rows;
}

std::string key_table(const Shape& shape) {
  return table_head({"Key", "Value", "Meaning"}) + key_rows(shape, "");
}

/// The bundled assignments show which codes each kind gives, and what their own codes mean.
struct BundledCodes {
  BundledCodes() {
    for (const fs::path& file : regular_files(source_path("specs"))) {
      if (file.filename() != "assignment.yaml") continue;
      const spec::Assignment assignment = spec::load_assignment(file.parent_path());
      for (const spec::Part& part : assignment.parts) {
        if (part.program) add(assignment, part);
      }
    }
  }

  void add(const spec::Assignment& assignment, const spec::Part& part) {
    for (const spec::Node& node : part.checks) {
      const checks::Kind& kind = checks::kind_of(node);
      if (!kind.on_runs) continue;
      for (const std::string& code : kind.on_runs({assignment, part, node}).codes)
        of_kind[kind.name].insert(code);
    }
    for (const auto& [code, deduction] : part.program->deductions)
      meanings[assignment.name].emplace(code, deduction.meaning);
  }

  std::map<std::string, std::set<std::string>> of_kind;
  std::map<std::string, std::map<std::string, std::string>> meanings;
};

std::string checks_page(BundledCodes& bundled) {
  std::string page = page_head(
      "Check kinds",
      "A part lists its checks under `checks`, each with its `kind` and that kind's settings.");
  for (const auto& [name, kind] : checks::kinds()) {
    page += fmt::format("\n## `{}`\n\n{}\n", name, kind.description);
    if (const std::set<std::string>& codes = bundled.of_kind[name]; !codes.empty())
      page += fmt::format("\nIn the bundled assignments it gives these [codes](codes.md): {}.\n",
                          as_code({codes.begin(), codes.end()}));
    if (!kind.settings.empty()) page += key_table(spec::map_of(kind.settings));
  }
  return page;
}

std::string keys_page() {
  return page_head("Spec keys", "A dot leads into a map, or into each entry of a list.") +
         "\n## `assignment.yaml`\n" + key_table(spec::assignment_shape()) + "\n## A part\n" +
         key_table(spec::part_shape()) + "\n## A toolchain\n" + key_table(spec::toolchain_shape());
}

std::string codes_page(const BundledCodes& bundled) {
  const spec::Assignment plain =
      ProgramSpec("machine: card, cases: [{name: one}]", "{kind: safe-kernels}").load();
  const spec::Program& program = plain.parts.at(0).program.value();
  std::string page = page_head("Finding codes of programs",
                               "A spec puts a price on each code under `deductions`.") +
                     "\n## Common codes\n\nThese have a meaning and a hint built in.\n" +
                     table_head({"Code", "Meaning", "Hint"});
  for (const auto& [code, deduction] : program.deductions)
    page += table_row({as_code({code}), deduction.meaning, deduction.hint});
  page += "\n## Codes of the bundled assignments\n" + table_head({"Assignment", "Code", "Meaning"});
  for (const auto& [assignment, meanings] : bundled.meanings) {
    for (const auto& [code, meaning] : meanings) {
      if (!program.deduction(code)) page += table_row({assignment, as_code({code}), meaning});
    }
  }
  return page;
}

}  // namespace

Files reference_pages() {
  BundledCodes bundled;
  return {{"checks.md", checks_page(bundled)},
          {"spec-keys.md", keys_page()},
          {"codes.md", codes_page(bundled)}};
}

}  // namespace warpmark::test
