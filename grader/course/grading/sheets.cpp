#include "course/grading/sheets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "submission/formats/sheet.hpp"
#include "submission/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using submission::csv_line;
using Cells = std::vector<std::string>;

constexpr size_t kMostRowsAboveHeading = 20;

std::string text_of(std::optional<double> credits) {
  return credits ? gradebook::Credits::of(*credits).text() : "";
}

size_t column_of(const submission::Row& headings, const std::string& name) {
  size_t column = 0;
  while (column < headings.cells.size() && submission::folded(text_at(headings, column)) != name)
    ++column;
  return column;
}

std::vector<submission::Row> decision_rows_in(const std::string& text) {
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<submission::Row> rows = submission::read_rows(text, separator);
    for (size_t i = 0; i < std::min(rows.size(), kMostRowsAboveHeading); ++i) {
      const auto has = [&](const char* name) {
        return column_of(rows[i], name) < rows[i].cells.size();
      };
      if (has("student") && has("question") && has("credits"))
        return {rows.begin() + static_cast<ptrdiff_t>(i), rows.end()};
    }
  }
  return {};
}

}  // namespace

std::string to_csv(const result::ClassResult& marks) {
  Cells headings{"id",        "name",    "score",     "max_score", "status",
                 "raw_score", "penalty", "submitted", "team",      "overrides"};
  for (const auto& part : marks.parts) headings.push_back("part_" + part.id);
  std::string csv = csv_line(headings);
  for (const result::Student& student : marks.students) {
    const auto plain_id = student.platform.find(intake::kCourseId);
    Cells cells{plain_id == student.platform.end() ? student.id : plain_id->second,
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
                              "certain", "matter", "place", "version"});
  for (const Question& question : queue) {
    for (const Question::Case& open : question.cases) {
      csv += csv_line({question.target.name(), open.id, open.name, open.answer, "", "",
                       question.most.text(), open.so_far, open.matter, open.place, open.version});
    }
  }
  return csv;
}

std::vector<Decision> read_decisions(const fs::path& file, const std::string& usual_why) {
  std::vector<Decision> decisions;
  bool has_heading = false;
  for (const std::string& table : submission::read_tables(file).texts) {
    const std::vector<submission::Row> rows = decision_rows_in(table);
    has_heading |= !rows.empty();
    for (size_t i = 1; i < rows.size(); ++i) {
      const auto cell = [&](const char* name) -> std::string {
        const size_t column = column_of(rows.front(), name);
        const std::string text = column < rows.front().cells.size() ? text_at(rows[i], column) : "";
        return text.starts_with('\'') && submission::is_formula(text.substr(1)) ? text.substr(1)
                                                                                : text;
      };
      if (cell("credits").empty() || lower(cell("credits")) == "credits") continue;
      decisions.push_back({submission::without_zero_decimals(cell("student")), cell("question"),
                           cell("credits"), cell("why").empty() ? usual_why : cell("why"),
                           fmt::format("{}:{}", file.string(), rows[i].line), cell("version")});
    }
  }
  if (has_heading) return decisions;
  throw UsageError(fmt::format(
      "{}: needs the columns student, question and credits. `warpmark review --sheet` writes one.",
      file.string()));
}

}  // namespace warpmark::grading
