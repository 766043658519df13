#pragma once

#include <optional>

#include "course/intake/roster_columns.hpp"

/// Moodle's grading worksheet. Its words are in the teacher's language, but its shape is fixed:
/// identifier, [name, address...], status, [opening, due date, cut-off], [group], [marker], grade,
/// maximum, [workflow], whether it can be changed, time of submission, [text], time of grading.
namespace warpmark::intake {

/// "Participant 123" is "Participant " and "123".
std::pair<std::string, std::string> split_identifier(const std::string& text);
bool is_participant(const std::string& identifier);

struct WorksheetShape {
  std::optional<size_t> grade;
  size_t maximum = 0;
  /// From here on, Moodle takes the cells back as the teacher's comments.
  size_t first_comment = 0;
};

/// Nothing if the table is no worksheet. If it is one, `columns` gains what the headings left open.
std::optional<WorksheetShape> recognise_worksheet(RosterTable table, Columns& columns);

/// As in "Submitted for grading - 2 days late - Extension granted until: 6 December 2026, 12:00".
struct WorksheetStatus {
  explicit WorksheetStatus(std::string text);

  /// The words for work that is not submitted for grading; else empty.
  std::string draft;
  bool is_late = false;
  /// The words that hold its end; else empty.
  std::string extension;
};

}  // namespace warpmark::intake
