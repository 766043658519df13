#pragma once

#include <optional>

#include "course/intake/class_list.hpp"
#include "course/intake/times.hpp"
#include "submission/formats/sheet.hpp"

namespace warpmark::intake {

/// A list of students, as a platform exports it or as someone saved it from a spreadsheet.
struct Roster {
  enum Kind { List, MoodleWorksheet, CanvasGradebook };
  struct Student : Person {
    /// Every id, login and address of the row.
    std::vector<std::string> handles;
    std::string team;
    /// Times as they are typed. A student who has several rows may have several of each.
    std::vector<std::string> submitted;
    std::vector<std::string> due;
    std::vector<std::string> extensions;
    /// The status, if it is that of a draft.
    std::string draft;
    bool late = false;
    submission::Row row;
  };

  Kind kind = List;
  fs::path file;
  std::vector<std::string> headings;
  std::vector<Student> students;
  /// Rows that are no student's, such as Canvas's "Points Possible".
  std::vector<submission::Row> other_rows;
  DateHabits date_habits;
  /// The heading of times that may or may not be those of submission.
  std::string unknown_time_column;

  /// In Moodle's worksheet.
  std::optional<size_t> grade_column;
  size_t maximum_column = 0;
  size_t first_comment_column = 0;
  /// It is the worksheet of an assignment that is handed in by groups.
  bool is_for_teams = false;

  /// Letter case and blanks do not matter.
  std::optional<size_t> column_of(std::string_view heading) const;
};

/// From a CSV file or a workbook. Throws UsageError.
Roster read_roster(const fs::path& file);

/// Names the members of each hand-in, gives it its times, and lists who is missing. What an earlier
/// roster said of these is dropped. `fields` gains those of hand_in_fields.hpp, and under "moodle"
/// and "canvas" the ids, set apart by blanks, that are to get the mark there. Throws UsageError.
void apply_roster(const Roster& roster, ClassList& list);

}  // namespace warpmark::intake
