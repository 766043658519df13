#pragma once

#include <functional>
#include <map>

#include "submission/formats/sheet.hpp"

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
  /// The column holds only the time of day.
  Clock,
  Due,
  /// The column has an unknown heading, and times for only some students.
  PerhapsDue,
  Status,
  Marker,
  Grade,
  Maximum
};
/// Maps each role to its columns, the likeliest first. A role without columns has no entry.
using Columns = std::map<Role, std::vector<size_t>>;

Columns columns_by_heading(const submission::Row& heading);

struct RosterTable {
  const std::vector<std::string>& headings;
  std::vector<const submission::Row*> rows;

  std::vector<std::string> column(size_t index) const;
  bool has_only(size_t index, const std::function<bool(const std::string&)>& fits) const;
  bool holds_times(size_t index) const;
};

/// Finds the columns of extensions in a plain list, even under unknown headings.
void find_due_columns(const RosterTable& table, Columns& columns);

/// Finds the column of submission times in a plain list. If the only times might be something else,
/// such as dates of birth, returns their heading instead.
std::string find_time_column(const RosterTable& table, Columns& columns);

}  // namespace warpmark::intake
