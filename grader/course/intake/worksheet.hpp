#pragma once

#include <optional>

#include "course/intake/roster_columns.hpp"

/// Moodle's grading worksheet is in the teacher's language, but its columns have a fixed order:
/// identifier, [name, address...], status, [opening, due date, cut-off], [group], [marker], grade,
/// maximum, [workflow], whether it can be changed, time of submission, [text], time of grading.
namespace warpmark::intake {

std::pair<std::string, std::string> split_identifier(const std::string& text);
bool is_participant(const std::string& identifier);

struct WorksheetShape {
  std::optional<size_t> grade;
  size_t maximum = 0;
  /// Moodle imports the cells from this column on as the teacher's comments.
  size_t first_comment = 0;
};

/// Returns nothing if the table is no worksheet. Otherwise adds the inferred roles to `columns`.
std::optional<WorksheetShape> recognise_worksheet(RosterTable table, Columns& columns);

/// Parses "Submitted for grading - 2 days late - Extension granted until: 6 December 2026, 12:00".
struct WorksheetStatus {
  explicit WorksheetStatus(std::string text);

  /// The text is empty unless the work is a draft or was reopened.
  std::string draft;
  bool is_late = false;
  /// The text holds the end of the extension, if there is one.
  std::string extension;
};

}  // namespace warpmark::intake
