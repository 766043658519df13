#include "course/intake/roster_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "course/intake/hand_in_fields.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::intake {

RosterTimes::RosterTimes(const Roster& roster) : roster_(roster) {
  constexpr size_t kMostUsual = 10;
  // Only Moodle lists the assignment's own due date among the personal ones.
  if (roster.kind != Roster::MoodleWorksheet) return;
  std::map<std::string, int> counts;
  for (const Roster::Student& student : roster.students) {
    for (const std::string& date : due_dates_of(student)) ++counts[date];
  }
  submission::Names dates;
  for (const auto& [date, count] : counts) dates.push_back(date);
  if (dates == submission::Names{kNoDueDate}) return;
  std::ranges::stable_sort(dates, {}, [&](const std::string& date) {
    return std::pair(-counts.at(date), date != kNoDueDate);
  });
  dates.resize(std::min(dates.size(), kMostUsual));
  usual_due_dates_ = join(dates, "\n");
}

submission::Names RosterTimes::plain(const submission::Names& times) const {
  std::set<std::string> distinct;
  for (const std::string& typed : times) {
    const std::string time = plain_time(typed, roster_.date_conventions);
    distinct.insert(time.empty() ? "'" + typed + "'" : time);
  }
  return {distinct.begin(), distinct.end()};
}

submission::Names RosterTimes::due_dates_of(const Roster::Student& student) const {
  return student.due.empty() ? submission::Names{kNoDueDate} : plain(student.due);
}

void RosterTimes::describe(const std::vector<const Roster::Student*>& members, HandIn& hand_in) {
  submission::Names submitted;
  submission::Names extensions;
  submission::Names due;
  const auto append = [](submission::Names& all, const submission::Names& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  for (const Roster::Student* student : members) {
    append(submitted, student->submitted);
    append(extensions, student->extensions);
    if (roster_.kind != Roster::MoodleWorksheet) append(extensions, student->due);
    if (!usual_due_dates_.empty()) append(due, due_dates_of(*student));
    if (!student->draft.empty()) hand_in.fields[kDraft] = student->draft;
    hand_in.flagged_late |= student->late;
  }
  std::erase_if(extensions, [](const std::string& text) {
    return is_one_of(submission::folded(text), "no|none|na|nein|0|false") ||
           submission::folded(text).empty();
  });
  if (!extensions.empty()) hand_in.fields[kExtensions] = join(plain(extensions), "\n");
  if (!due.empty()) {
    hand_in.fields[kDueDates] = join(due, "\n");
    hand_in.fields[kUsualDueDates] = usual_due_dates_;
  }
  if (!hand_in.submitted_at) set_time(submitted, hand_in);
}

void RosterTimes::set_time(const submission::Names& typed, HandIn& hand_in) {
  const submission::Names times = plain(typed);
  if (times.empty()) {
    if (!roster_.unknown_time_column.empty())
      hand_in.fields[kUnknownTimeColumn] = roster_.unknown_time_column;
  } else if (times.size() > 1) {
    hand_in.fields[kUnreadTime] = join(typed, "' or '");
    with_several_times_.push_back(hand_in.id);
  } else if (times[0].starts_with('\'') || !read_time(times[0], hand_in)) {
    hand_in.fields[kUnreadTime] = unread_time_ = typed[0];
  }
}

submission::Names RosterTimes::remarks() const {
  submission::Names remarks;
  if (!unread_time_.empty()) {
    remarks.push_back(
        fmt::format("Times in the roster such as '{}' are unclear. Write them as 2026-03-02 09:15.",
                    unread_time_));
  }
  if (!with_several_times_.empty()) {
    remarks.push_back(fmt::format("The roster has several times for these; keep one each: {}.",
                                  submission::some_of(with_several_times_)));
  }
  return remarks;
}

}  // namespace warpmark::intake
