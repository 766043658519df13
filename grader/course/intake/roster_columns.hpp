#pragma once

#include <functional>
#include <map>

#include "submission/formats/sheet.hpp"

/// What the columns of a roster mean.
namespace warpmark::intake {

enum class Role {
  Id,
  Login,
  Email,
  Name,
  FirstName,
  LastName,
  Team,
  Submitted,
  /// The time of day, where it has a column of its own.
  Clock,
  Due,
  /// Times that only some students have, under a heading that is not known.
  PerhapsDue,
  Status,
  Marker,
  Grade,
  Maximum
};
/// The columns of each role, the likeliest first. A role without any has no entry.
using Columns = std::map<Role, std::vector<size_t>>;

Columns columns_by_heading(const submission::Row& heading);

/// The students' rows, seen a column at a time.
struct RosterTable {
  const std::vector<std::string>& headings;
  std::vector<const submission::Row*> rows;

  std::vector<std::string> column(size_t index) const;
  bool has_only(size_t index, const std::function<bool(const std::string&)>& fits) const;
  /// Most of its cells that have digits are times, and there is one.
  bool holds_times(size_t index) const;
};

/// Finds the extensions of a plain list, whatever else their heading says.
void find_due_columns(const RosterTable& table, Columns& columns);

/// Finds the times of submission of a plain list. Returns the heading of a column of times that it
/// does not dare to take for them, as they may be times of birth or of enrolment.
std::string find_time_column(const RosterTable& table, Columns& columns);

}  // namespace warpmark::intake
