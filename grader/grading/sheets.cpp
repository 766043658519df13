#include "grading/sheets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "intake/sheet.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using intake::csv_line;
using Cells = std::vector<std::string>;

bool is_formula(std::string_view text) {
  return !trim(text).empty() && contains("=+-@", trim(text).substr(0, 1));
}

std::string text_of(std::optional<double> credits) {
  return credits ? gradebook::Credits::of(*credits).text() : "";
}

size_t column_of(const intake::Row& headings, const std::string& name) {
  return std::ranges::find_if(headings.cells,
                              [&](const intake::Cell& cell) { return lower(cell.text) == name; }) -
         headings.cells.begin();
}

std::vector<intake::Row> rows_of(const fs::path& file) {
  const std::string text = decode_text(read_file(file));
  for (const char separator : {',', ';', '\t'}) {
    std::vector<intake::Row> rows = intake::read_rows(text, separator);
    const auto has = [&](const char* name) {
      return column_of(rows.front(), name) < rows.front().cells.size();
    };
    if (!rows.empty() && has("student") && has("question") && has("credits")) return rows;
  }
  throw UsageError(fmt::format(
      "{}: needs the columns student, question and credits. `warpmark review --sheet` writes one.",
      file.string()));
}

}  // namespace

std::string to_csv(const result::ClassResult& marks) {
  Cells headings{"id",        "name",    "score",     "max_score", "status",
                 "raw_score", "penalty", "submitted", "team",      "overrides"};
  for (const auto& part : marks.parts) headings.push_back("part_" + part.id);
  std::string csv = csv_line(headings);
  for (const result::Student& student : marks.students) {
    Cells cells{student.id,
                student.name,
                text_of(student.score),
                text_of(marks.max_score),
                name_of(student.status),
                text_of(student.raw_score),
                student.score ? text_of(student.penalty) : "",
                student.submitted,
                student.team,
                std::to_string(student.overrides.size())};
    for (const result::PartMark& part : student.parts) cells.push_back(text_of(part.score));
    csv += csv_line(cells);
  }
  for (const result::Person& person : marks.missing) {
    Cells cells{person.id, person.name, "", text_of(marks.max_score), "missing"};
    cells.resize(headings.size());
    csv += csv_line(cells);
  }
  return csv;
}

std::string to_csv(const std::vector<Move>& moves) {
  std::string csv = csv_line({"id", "name", "before", "after", "causes"});
  for (const Move& move : moves)
    csv += csv_line({move.id, move.name, move.before, move.after, move.causes});
  return csv;
}

std::string to_csv(const std::vector<Question>& queue) {
  std::string csv = csv_line({"question", "student", "name", "answer", "credits", "why", "out_of",
                              "certain", "matter", "place"});
  for (const Question& question : queue) {
    for (const Question::Case& open : question.cases) {
      csv += csv_line({question.target.name(), open.id, open.name, open.answer, "", "",
                       question.most.text(), open.so_far, open.matter, open.place});
    }
  }
  return csv;
}

std::vector<Decision> read_decisions(const fs::path& file, const std::string& usual_why) {
  const std::vector<intake::Row> rows = rows_of(file);
  std::vector<Decision> decisions;
  for (size_t i = 1; i < rows.size(); ++i) {
    const auto cell = [&](const char* name) -> std::string {
      const size_t column = column_of(rows.front(), name);
      if (column >= std::min(rows.front().cells.size(), rows[i].cells.size())) return "";
      const std::string& text = rows[i].cells[column].text;
      return text.starts_with('\'') && is_formula(text.substr(1)) ? text.substr(1) : text;
    };
    if (cell("credits").empty()) continue;
    decisions.push_back({cell("student"), cell("question"), cell("credits"),
                         cell("why").empty() ? usual_why : cell("why"),
                         fmt::format("{}:{}", file.string(), rows[i].line)});
  }
  return decisions;
}

}  // namespace warpmark::grading
