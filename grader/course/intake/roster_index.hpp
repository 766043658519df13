#pragma once

#include <map>

#include "course/intake/roster.hpp"

namespace warpmark::intake {

/// Finds people and teams on a roster. A key that fits two of them fits neither.
class RosterIndex {
 public:
  using Student = Roster::Student;
  using Students = std::vector<const Student*>;

  explicit RosterIndex(const Roster& roster);

  const Student* by_id(const std::string& id) const;
  /// By an id, a login or an address.
  const Student* by_handle(const std::string& handle) const;
  const Student* by_name(const std::string& name) const;
  /// By the team's name as a download has it. A known member decides between teams that it fits.
  Students team_named(const std::string& name, const Student* member = nullptr) const;

 private:
  using Index = std::map<std::string, Students>;
  static const Student* only(const Index& index, const std::string& key);

  Index by_id_;
  Index by_handle_;
  Index by_name_;
  /// By a loose key, and then by the name as it is.
  std::map<std::string, Index> teams_;
};

/// As Moodle writes a group's name into its download: "R&D_1" is "Ramp;D 1".
std::string as_in_moodle_folder(const std::string& name);

}  // namespace warpmark::intake
