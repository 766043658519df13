#include <fmt/format.h>

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "course/platforms/maximum.hpp"
#include "course/platforms/recipients.hpp"
#include "course/platforms/zip_writer.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::platforms {
namespace {

using intake::Roster;

constexpr const char* kWorksheet = "moodle-worksheet.csv";
constexpr const char* kFeedback = "moodle-feedback.zip";

std::string platform_field(const result::Student& student, const char* name) {
  return student.platform.contains(name) ? student.platform.at(name) : "";
}

/// Quotes cells as Moodle does. Comments stay untouched, since Moodle would store any change.
std::string worksheet_line(submission::Names cells, const Roster& roster) {
  for (size_t column = 0; column < cells.size(); ++column) {
    std::string& cell = cells[column];
    if (column < roster.first_comment_column && cell != "-" && submission::is_formula(cell))
      cell.insert(0, "'");
    if (cell.find_first_of(",; \t\n\"") != std::string::npos)
      cell = '"' + replace_all(cell, "\"", "\"\"") + '"';
  }
  return join(cells, ",") + "\n";
}

/// Moodle expects UTF-8 with commas, however the roster was saved.
void fill_worksheet(Export& job) {
  const Roster& roster = *job.roster;
  const size_t column = roster.grade_column.value_or(0);
  const std::string typed = text_at(roster.students.front().row, roster.maximum_column);
  const std::string maximum = roster.grade_column ? plain_maximum(typed, job.marks.max_score) : "";
  if (maximum.empty()) {
    job.written.remarks.emplace_back(
        "Moodle's worksheet was not filled in: it has no grade beside a clear maximum in points. "
        "Set "
        "the assignment's grade type to Point, and download the worksheet again.");
    return;
  }
  job.scale_to(maximum, kWorksheet);
  const bool has_decimal_comma = contains(maximum, ".") && typed[typed.find_last_of(".,")] == ',';
  std::string filled = "\uFEFF" + worksheet_line(roster.headings, roster);
  std::vector<std::string> of_other_teams;
  for (const Roster::Student& student : roster.students) {
    submission::Names cells(roster.headings.size());
    for (size_t i = 0; i < std::min(cells.size(), student.row.cells.size()); ++i)
      cells[i] =
          i < roster.first_comment_column ? text_at(student.row, i) : student.row.cells[i].text;
    if (const auto found = job.recipients.find(student.id); found != job.recipients.end()) {
      // An older gradebook may have mistaken a group's number for this participant's.
      if (roster.is_for_teams && platform_field(*found->second, intake::kTeam) != student.team) {
        of_other_teams.push_back(student.id);
      } else {
        cells[column] = job.grade_text(*found->second->score);
        if (has_decimal_comma) std::ranges::replace(cells[column], '.', ',');
      }
    }
    filled += worksheet_line(cells, roster);
  }
  job.save(kWorksheet, filled);
  if (of_other_teams.empty()) return;
  job.written.remarks.push_back(fmt::format(
      "Left out of {} until the download is graded again, as their groups are in doubt: {}.",
      kWorksheet, submission::some_of(of_other_teams)));
}

/// Moodle assigns feedback by the participant's or group's number in the folder's name.
void write_feedback(Export& job, const FeedbackPage& page) {
  std::map<std::string, std::vector<const result::Student*>> by_number;
  std::vector<std::string> without_folder;
  for (const result::Student& student : job.marks.students) {
    const submission::Names words = split(platform_field(student, intake::kMoodleFolder), '_');
    const auto plugin = std::ranges::find(words, "assignsubmission");
    if (plugin - words.begin() == 2 && plugin != words.end()) {
      by_number[words[1]].push_back(&student);
    } else if (student.score) {
      without_folder.push_back(student.id);
    }
  }
  const auto is_recipient = [&](const std::string& id) { return job.recipients.contains(id); };
  std::erase_if(by_number, [&](const auto& numbered) {
    const result::Student& student = *numbered.second[0];
    return numbered.second.size() > 1 || !student.score ||
           !std::ranges::all_of(split_words(platform_field(student, "moodle")), is_recipient);
  });
  if (!without_folder.empty()) {
    job.written.remarks.push_back(fmt::format(
        "Left out of {}, since Moodle's folders for them are not known; grade Moodle's download "
        "again, or upload their pages by hand: {}.",
        kFeedback, submission::some_of(without_folder)));
  }
  if (by_number.empty()) return;
  ZipWriter zip(job.written.files.emplace_back(job.out / kFeedback));
  for (const auto& [number, students] : by_number)
    zip.add(students[0]->platform.at(intake::kMoodleFolder) + "/feedback.html", page(*students[0]));
  zip.finish();
}

}  // namespace

void write_for_moodle(Export& job, const FeedbackPage& page) {
  if (job.roster) {
    fill_worksheet(job);
  } else {
    job.written.remarks.emplace_back(
        "Give Moodle's grading worksheet as --roster to have the marks filled in, and to find "
        "drafts and extensions.");
  }
  write_feedback(job, page);
}

}  // namespace warpmark::platforms
