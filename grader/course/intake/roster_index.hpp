#pragma once

#include <map>

#include "course/intake/roster.hpp"

namespace warpmark::intake {

/// Looks up people and teams on a roster. A key that fits several of them finds nothing.
class RosterIndex {
 public:
  using Student = Roster::Student;
  using Students = std::vector<const Student*>;

  explicit RosterIndex(const Roster& roster);

  const Student* by_id(const std::string& id) const;
  const Student* by_handle(const std::string& handle) const;
  const Student* by_name(const std::string& name) const;
  /// Takes the team's name as a download spells it. `member` decides between similar names.
  Students team_named(const std::string& name, const Student* member = nullptr) const;

 private:
  using Index = std::map<std::string, Students>;
  static const Student* only(const Index& index, const std::string& key);

  Index by_id_;
  Index by_handle_;
  Index by_name_;
  std::map<std::string, Index> teams_;
};

/// Spells a group's name as Moodle's download does: "R&D_1" becomes "Ramp;D 1".
std::string as_in_moodle_folder(const std::string& name);

}  // namespace warpmark::intake
