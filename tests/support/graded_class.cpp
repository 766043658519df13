#include "graded_class.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "submission/formats/sheet.hpp"
#include "support/text.hpp"

namespace warpmark::test {

GradedClass::GradedClass() {
  const std::string answers = reference_file("answers.yaml");
  hand_in("full", answers);
  hand_in("slip", edited(answers, "  double: 1.5483 PFLOP/s\n", ""));
  hand_in("vague", edited(answers, "9.8304 TFLOP/s", "9.8304 or 19.6 TFLOP/s"));
}

GradedClass::GradedClass(const Files& download_files) {
  for (const auto& [name, content] : download_files) write_file(download() / name, content);
}

void GradedClass::hand_in(const std::string& id, const std::string& answers) const {
  write_file(download() / id / "answers.yaml", answers);
}

Command GradedClass::grade(const std::vector<std::string>& more) const {
  std::vector<std::string> arguments{"grade", assignment, download(), "--out", out()};
  std::ranges::copy(options, std::back_inserter(arguments));
  std::ranges::copy(more, std::back_inserter(arguments));
  return warpmark(arguments, environment);
}

Command GradedClass::run(const std::string& command, std::vector<std::string> more) const {
  more.insert(more.begin(), {command, out()});
  return warpmark(more, environment);
}

std::string GradedClass::marks() const {
  std::vector<std::string> all;
  for (const submission::Row& row : submission::read_rows(read("grades.csv"), ',')) {
    const std::string& id = row.cells.at(0).text;
    if (row.line > 1) all.push_back(id + "=" + cell(id, "score") + ":" + cell(id, "status"));
  }
  return join(all, " ");
}

std::string GradedClass::cell(const std::string& id, const std::string& column) const {
  const std::vector<submission::Row> rows = submission::read_rows(read("grades.csv"), ',');
  const std::vector<submission::Cell>& headings = rows.at(0).cells;
  const auto index =
      std::ranges::find(headings, column, &submission::Cell::text) - headings.begin();
  for (const submission::Row& row : rows) {
    if (row.cells.at(0).text == id) return row.cells.at(index).text;
  }
  throw std::invalid_argument("grades.csv has no row for " + id);
}

std::string GradedClass::field(const std::string& id, const std::string& pointer) const {
  const nlohmann::json value = nlohmann::json::parse(read("results/" + id + ".json"))
                                   .at(nlohmann::json::json_pointer(pointer));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace warpmark::test
