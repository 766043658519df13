#pragma once

#include "service/term/work/attempts.hpp"

/// Free late days are spent in the order of the deadlines, and only where they save something.
namespace warpmark::term {

/// Returns what a student has left for this assignment, or after all of them if it is null.
int64_t late_days_left(Store& store, const Course& course, const Assignment* assignment,
                       const std::string& student);
/// A team has as many days as its member with the fewest, and all members spend them.
int64_t late_days_left(Store& store, const Course& course, const Assignment& assignment,
                       const Unit& unit);

/// Moves the entry's deadline by the fewest days that save the most. Returns how many those are.
int64_t spend_late_days(const Assignment& assignment, int64_t available, gradebook::Entry& entry);

/// An Outlook says what a hand-in at this moment would cost.
struct Outlook {
  /// The deadline includes an extension, but no late days.
  std::optional<Instant> due;
  int64_t late_days = 0;
  int64_t late_days_left = 0;
  /// So many of the days are now spent on later assignments, which would lose them.
  int64_t days_from_later = 0;
  gradebook::Lateness lateness;
  /// This is the penalty on full marks.
  Credits penalty;
};

Outlook outlook_of(Store& store, const Course& course, const Assignment& assignment,
                   const Unit& unit);

}  // namespace warpmark::term
