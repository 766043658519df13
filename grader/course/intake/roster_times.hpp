#pragma once

#include "course/intake/roster.hpp"

namespace warpmark::intake {

class RosterTimes {
 public:
  explicit RosterTimes(const Roster& roster);
  void describe(const std::vector<const Roster::Student*>& members, HandIn& hand_in);
  std::vector<std::string> remarks() const;

 private:
  /// Normalises the times and drops duplicates. Unclear times stay as typed, in quotes.
  std::vector<std::string> plain(const std::vector<std::string>& times) const;
  std::vector<std::string> due_dates_of(const Roster::Student& student) const;
  void set_time(const std::vector<std::string>& typed, HandIn& hand_in);

  const Roster& roster_;
  std::string usual_due_dates_;
  std::string unread_time_;
  std::vector<std::string> with_several_times_;
};

}  // namespace warpmark::intake
