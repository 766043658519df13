#include "service/term/marks/deadlines.hpp"

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "service/term/units.hpp"

namespace warpmark::term {
namespace {

Credits penalty_on_full_marks(const Assignment& assignment, const gradebook::Lateness& lateness) {
  double most = 0;
  for (const auto& part : assignment.spec->heading.parts) most += part.max_score;
  return final_mark(*assignment.policy, lateness, Credits::of(most), Credits::of(most)).penalty;
}

/// Returns the most days that one member has spent on assignments that are due after this one, and
/// would lose to it.
int64_t days_taken_from_later(Store& store, const Course& course, const Assignment& assignment,
                              const Unit& unit, int64_t days) {
  const int64_t spent_here = store.database().number(
      "SELECT late_days FROM standings WHERE assignment = ? AND hand_in = ?",
      {assignment.scope, unit.id});
  int64_t taken = 0;
  for (const std::string& member : unit.members)
    taken = std::max(taken, days - spent_here - late_days_left(store, course, nullptr, member));
  return taken;
}

}  // namespace

int64_t late_days_left(Store& store, const Course& course, const Assignment* assignment,
                       const std::string& student) {
  const Person* person = course.person(student);
  int64_t left = person ? person->late_days : 0;
  for (const Assignment& earlier : course.assignments) {
    if (&earlier == assignment || left <= 0) break;
    if (const Unit* unit = earlier.unit_of(student))
      left -= store.database().number(
          "SELECT late_days FROM standings WHERE assignment = ? AND hand_in = ?",
          {earlier.scope, unit->id});
  }
  return std::max<int64_t>(left, 0);
}

int64_t late_days_left(Store& store, const Course& course, const Assignment& assignment,
                       const Unit& unit) {
  int64_t fewest = INT64_MAX;
  for (const std::string& member : unit.members)
    fewest = std::min(fewest, late_days_left(store, course, &assignment, member));
  return fewest;
}

int64_t spend_late_days(const Assignment& assignment, int64_t available, gradebook::Entry& entry) {
  const gradebook::Policy& policy = *assignment.policy;
  gradebook::Entry moved = entry;
  gradebook::Lateness lateness = lateness_of(policy, entry);
  Credits least = penalty_on_full_marks(assignment, lateness);
  int64_t spent = 0;
  for (int64_t days = 1; days <= available && lateness.seconds > 0 && least > Credits(); ++days) {
    moved.fields[intake::kLateDays] = std::to_string(days);
    lateness = lateness_of(policy, moved);
    if (const Credits cost = penalty_on_full_marks(assignment, lateness); cost < least) {
      least = cost;
      spent = days;
      entry = moved;
    }
  }
  return spent;
}

Outlook outlook_of(Store& store, const Course& course, const Assignment& assignment,
                   const Unit& unit) {
  const gradebook::Policy& policy = *assignment.policy;
  gradebook::Entry entry = blank_entry(course, unit);
  entry.submitted_at = now();
  Outlook outlook{own_deadline(policy, entry)};
  outlook.late_days_left = late_days_left(store, course, assignment, unit);
  outlook.late_days = spend_late_days(assignment, outlook.late_days_left, entry);
  if (outlook.late_days > 0)
    outlook.days_from_later =
        days_taken_from_later(store, course, assignment, unit, outlook.late_days);
  outlook.lateness = lateness_of(policy, entry);
  outlook.penalty = penalty_on_full_marks(assignment, outlook.lateness);
  return outlook;
}

}  // namespace warpmark::term
