#include "service/term/marks/deadlines.hpp"

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "service/term/units.hpp"

namespace warpmark::term {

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

int64_t spend_late_days(const gradebook::Policy& policy, int64_t available,
                        gradebook::Entry& entry) {
  int64_t days = 0;
  while (policy.has_price() && days < available && lateness_of(policy, entry).seconds > 0)
    entry.fields[intake::kLateDays] = std::to_string(++days);
  if (days == 0) return 0;
  const auto cost_of = [&](const gradebook::Entry& each) {
    const Credits most = Credits::of(Credits::kMost);
    return final_mark(policy, lateness_of(policy, each), most, most).penalty;
  };
  gradebook::Entry without = entry;
  without.fields.erase(intake::kLateDays);
  if (cost_of(entry) < cost_of(without)) return days;
  entry = without;
  return 0;
}

Outlook outlook_of(Store& store, const Course& course, const Assignment& assignment,
                   const Unit& unit) {
  const gradebook::Policy& policy = *assignment.policy;
  gradebook::Entry entry = blank_entry(course, unit);
  entry.submitted_at = now();
  Outlook outlook{own_deadline(policy, entry)};
  outlook.late_days_left = late_days_left(store, course, assignment, unit);
  outlook.late_days = spend_late_days(policy, outlook.late_days_left, entry);
  outlook.lateness = lateness_of(policy, entry);
  double most = 0;
  for (const auto& part : assignment.spec->heading.parts) most += part.max_score;
  outlook.penalty =
      final_mark(policy, outlook.lateness, Credits::of(most), Credits::of(most)).penalty;
  return outlook;
}

}  // namespace warpmark::term
