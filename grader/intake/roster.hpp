#pragma once

#include <optional>

#include "intake/class_list.hpp"
#include "intake/sheet.hpp"

namespace warpmark::intake {

/// A list of students, as a platform exports it or as someone saved it from a spreadsheet.
struct Roster {
  enum Kind { List, MoodleWorksheet, CanvasGradebook };
  struct Student : Person {
    /// Every id, login and address of the row.
    std::vector<std::string> handles;
    std::string team;
    std::string submitted;
    bool late = false;
    Row row;
  };

  Kind kind = List;
  /// The file, which the cells point into; UTF-16 has been turned into UTF-8.
  std::string bytes;
  char separator = ',';
  std::vector<std::string> headings;
  std::vector<Student> students;
  /// Rows that are no student's, such as Canvas's "Points Possible".
  std::vector<Row> other_rows;
  /// In Moodle's worksheet; the maximum stands in the next column.
  std::optional<size_t> grade_column;

  /// Letter case and blanks do not matter.
  std::optional<size_t> column_of(std::string_view heading) const;
  /// As UTF-8; empty where the row is too short.
  static std::string text(const Row& row, size_t column);
};

/// Throws UsageError.
Roster read_roster(const fs::path& file);

/// Names the members of each hand-in, and lists who is missing. `fields` gains "team", and under
/// "moodle" and "canvas" the ids, set apart by blanks, that are to get the mark there.
void apply_roster(const Roster& roster, ClassList& list);

}  // namespace warpmark::intake
