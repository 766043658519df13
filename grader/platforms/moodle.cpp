#include <fmt/format.h>

#include <algorithm>

#include "intake/names.hpp"
#include "platforms/recipients.hpp"
#include "platforms/zip_writer.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {
namespace {

using intake::Roster;

constexpr const char* kWorksheet = "moodle-worksheet.csv";

/// Changes the cells of the decided grades, and no other byte.
void fill_worksheet(Export& job) {
  const Roster& roster = *job.roster;
  const size_t column = roster.grade_column.value_or(0);
  const std::string maximum = Roster::text(roster.students.front().row, column + 1);
  if (!roster.grade_column || maximum.empty() ||
      maximum.find_first_not_of("0123456789.,") != std::string::npos) {
    job.written.remarks.emplace_back(
        "Moodle's worksheet was not filled in: it has no grade beside a maximum in points. Set the "
        "assignment's grade type to Point, and download the worksheet again.");
    return;
  }
  job.scale_to(maximum, kWorksheet);
  std::string filled;
  size_t done = 0;
  for (const Roster::Student& student : roster.students) {
    const auto recipient = job.recipients.find(student.id);
    if (recipient == job.recipients.end() || column >= student.row.cells.size()) continue;
    const intake::Cell& cell = student.row.cells[column];
    std::string grade = job.grade_text(*recipient->second->score);
    if (contains(maximum, ",")) grade = replace_all(grade, ".", ",");
    const bool in_quotes =
        roster.bytes[cell.begin] == '"' || grade.find(roster.separator) != std::string::npos;
    filled.append(roster.bytes, done, cell.begin - done);
    filled.append(in_quotes ? fmt::format("\"{}\"", grade) : grade);
    done = cell.end;
  }
  job.save(kWorksheet, filled.append(roster.bytes, done));
}

void write_feedback(Export& job, const FeedbackPage& page) {
  if (job.recipients.empty()) return;
  ZipWriter zip(job.written.files.emplace_back(job.out / "moodle-feedback.zip"));
  for (const auto& [id, student] : job.recipients) {
    // Moodle goes by the number alone, and an underscore in the name would shift that.
    const std::string name = replace_all(intake::safe_id(student->name), "_", " ");
    zip.add(fmt::format("{}_{}_assignsubmission_file_/feedback.html", name, id), page(*student));
  }
  zip.finish();
}

}  // namespace

void write_for_moodle(Export& job, const FeedbackPage& page) {
  if (job.roster) {
    fill_worksheet(job);
  } else {
    job.written.remarks.emplace_back(
        "Give Moodle's grading worksheet as --roster to have the marks filled in. If the work was "
        "done in teams, do so before you upload the feedback: a team's number is no student's.");
  }
  write_feedback(job, page);
}

}  // namespace warpmark::platforms
