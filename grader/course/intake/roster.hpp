#pragma once

#include <optional>

#include "course/intake/class_list.hpp"
#include "course/intake/times.hpp"
#include "submission/formats/sheet.hpp"

namespace warpmark::intake {

struct Roster {
  enum Kind { List, MoodleWorksheet, CanvasGradebook };
  struct Student : Person {
    /// The handles are all ids, logins and e-mail addresses in the student's rows.
    std::vector<std::string> handles;
    std::string team;
    /// Times are kept as typed. A student with several rows may have several of each.
    std::vector<std::string> submitted;
    std::vector<std::string> due;
    std::vector<std::string> extensions;
    /// The text is the status of a draft, and empty for any other status.
    std::string draft;
    bool late = false;
    submission::Row row;
  };

  Kind kind = List;
  fs::path file;
  std::vector<std::string> headings;
  std::vector<Student> students;
  /// These rows belong to no student, like Canvas's "Points Possible".
  std::vector<submission::Row> other_rows;
  DateConventions date_conventions;
  std::string unknown_time_column;

  /// The next four members apply only to Moodle's worksheet.
  std::optional<size_t> grade_column;
  size_t maximum_column = 0;
  size_t first_comment_column = 0;
  bool is_for_teams = false;

  /// Ignores letter case and spaces.
  std::optional<size_t> column_of(std::string_view heading) const;
};

/// Reads a CSV file or a workbook. Throws UsageError.
Roster read_roster(const fs::path& file);

/// Sets each hand-in's members, times and fields, replacing an earlier roster's, and lists who is
/// missing. The fields "moodle" and "canvas" get the ids, separated by spaces, that receive the
/// mark there. Throws UsageError.
void apply_roster(const Roster& roster, ClassList& list);

}  // namespace warpmark::intake
