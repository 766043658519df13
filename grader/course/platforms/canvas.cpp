#include <fmt/format.h>

#include <algorithm>

#include "course/platforms/maximum.hpp"
#include "course/platforms/recipients.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {
namespace {

using intake::Roster;
using submission::csv_line;
using Cells = std::vector<std::string>;

constexpr const char* kFile = "canvas.csv";

/// Returns "Lab 3" for the heading "Lab 3 (4711)", and "" for a column of no assignment.
std::string title_in(const std::string& heading) {
  const size_t open = heading.rfind(" (");
  if (open == std::string::npos || !heading.ends_with(')') ||
      !is_whole_number(heading.substr(open + 2, heading.size() - open - 3)))
    return "";
  return heading.substr(0, open);
}

std::optional<size_t> assignment_column(const Roster& roster, const result::ClassResult& marks) {
  std::vector<size_t> all;
  std::vector<size_t> named;
  for (size_t column = 0; column < roster.headings.size(); ++column) {
    const std::string title = submission::folded(title_in(roster.headings[column]));
    if (title.empty()) continue;
    all.push_back(column);
    if (title == submission::folded(marks.title) || title == submission::folded(marks.assignment))
      named.push_back(column);
  }
  if (all.size() == 1) return all[0];
  return named.size() == 1 ? std::optional(named[0]) : std::nullopt;
}

std::optional<std::string> heading_for_marks(Export& job) {
  const auto column = job.roster ? assignment_column(*job.roster, job.marks) : std::nullopt;
  if (!column) {
    job.written.remarks.push_back(fmt::format(
        "The marks in {} are out of {}. On import, Canvas asks which assignment they are for.",
        kFile, job.marks.max_score));
    return job.marks.title;
  }
  job.written.remarks.push_back(fmt::format("{} fills the column '{}'.", kFile,
                                            submission::shown(job.roster->headings[*column])));
  for (const submission::Row& row : job.roster->other_rows) {
    // "Points Possible" may be translated, but is the only row with a number and no student id.
    const std::string text = text_at(row, *column);
    if (!text_at(row, *job.roster->column_of("ID")).empty() || std::ranges::none_of(text, is_digit))
      continue;
    const std::string maximum = plain_maximum(text, job.marks.max_score);
    if (maximum.empty()) {
      job.written.remarks.push_back(fmt::format(
          "{} was not written: the maximum '{}' in the roster is unclear. Give Canvas's export as "
          "it was downloaded.",
          kFile, submission::shown(text)));
      return std::nullopt;
    }
    job.scale_to(maximum, kFile);
    return job.roster->headings[*column];
  }
  job.written.remarks.push_back(
      fmt::format("The marks in {} are out of {}, since the roster gives no maximum.", kFile,
                  job.marks.max_score));
  return job.roster->headings[*column];
}

}  // namespace

/// The file has no row "Points Possible", which would set the maximum in Canvas, and no empty
/// grade, which would erase an existing one.
void write_for_canvas(Export& job) {
  const Cells identity{"Student", "ID", "SIS User ID", "SIS Login ID", "Section"};
  std::vector<std::optional<size_t>> columns;
  std::map<std::string, const Roster::Student*> enrolled;
  if (job.roster) {
    for (const std::string& heading : identity) columns.push_back(job.roster->column_of(heading));
    for (const Roster::Student& student : job.roster->students) enrolled[student.id] = &student;
  }
  const auto heading = heading_for_marks(job);
  if (!heading) return;
  Cells headings = identity;
  headings.push_back(*heading);
  std::string text = csv_line(headings);
  const auto column = job.roster ? assignment_column(*job.roster, job.marks) : std::nullopt;
  Cells excused;
  for (const auto& [id, student] : job.recipients) {
    if (column && enrolled.contains(id) && lower(text_at(enrolled[id]->row, *column)) == "ex") {
      excused.push_back(id);
      continue;
    }
    Cells cells{student->name, id, "", "", "", job.grade_text(*student->score)};
    for (size_t i = 0; enrolled.contains(id) && i < identity.size(); ++i) {
      if (columns[i] && identity[i] != "ID") cells[i] = text_at(enrolled[id]->row, *columns[i]);
    }
    // Canvas would take a student of that name for the row that sets the maximum.
    cells[0] = replace_all(cells[0], "Points Possible", "points possible");
    text += csv_line(cells);
  }
  job.save(kFile, text);
  if (excused.empty()) return;
  job.written.remarks.push_back(fmt::format("Left out of {}, since Canvas has them as excused: {}.",
                                            kFile, submission::some_of(excused)));
}

}  // namespace warpmark::platforms
