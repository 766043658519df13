#include "service/term/marks/counting.hpp"

#include <algorithm>

#include "course/grading/course.hpp"
#include "course/intake/hand_in_fields.hpp"
#include "service/term/marks/deadlines.hpp"
#include "service/term/queue.hpp"

namespace warpmark::term {
namespace {

/// Returns 0 unless a marker has chosen an attempt since the latest came.
int64_t chosen_by_staff(Store& store, const Assignment& assignment, const Unit& unit,
                        const Attempt& latest) {
  return store.database().number(
      "SELECT attempt FROM choices WHERE assignment = ? AND hand_in = ? AND latest = ? ORDER BY "
      "serial DESC LIMIT 1",
      {assignment.scope, unit.id, latest.id});
}

/// Undecided credits are counted in, so that markers see the attempt that may still be the best.
Credits most_attainable(const grading::Course& marks, const gradebook::Policy& policy,
                        const gradebook::Entry& entry) {
  const grading::Standing standing = marks.standing_of(entry);
  if (standing.student.score) return Credits::of(*standing.student.score);
  const result::Result& result = standing.result;
  const double raw = standing.student.raw_score.value_or(result.score() + result.pending());
  return final_mark(policy, lateness_of(policy, entry), Credits::of(raw),
                    Credits::of(result.max_score()))
      .score;
}

void queue_marking(Store& store, const Assignment& assignment, const Counted& counted) {
  if (store.database().number("SELECT 1 FROM jobs INDEXED BY jobs_by_attempt WHERE attempt = ? AND "
                              "owner = ? AND state IN ('queued', 'running')",
                              {counted.attempt, counted.entry.id}) == 0)
    enqueue(store, {.kind = Job::Mark,
                    .lane = Job::Later,
                    .assignment = assignment.name,
                    .owner = counted.entry.id,
                    .attempt = counted.attempt});
}

}  // namespace

std::optional<Counted> counted_attempt(Store& store, const Course& course,
                                       const Assignment& assignment, const Unit& unit,
                                       const gradebook::Run& run, bool queues_marking) {
  const std::vector<Attempt> attempts = attempts_of(store, assignment, unit);
  if (attempts.empty()) return std::nullopt;
  const gradebook::Policy& policy = *assignment.policy;
  const int64_t days = late_days_left(store, course, assignment, unit);
  const int64_t chosen = chosen_by_staff(store, assignment, unit, attempts.back());
  std::vector<Counted> rivals;
  for (const Attempt& attempt : attempts) {
    if (chosen != 0 && attempt.id != chosen) continue;
    Counted counted{entry_for(store, course, unit, attempt), attempt.id};
    counted.late_days = spend_late_days(assignment, days, counted.entry);
    if (chosen != 0 || assignment.counts == Assignment::Best)
      counted.entry.fields[gradebook::Entry::kDecidedApart] = "true";
    if (chosen != 0) counted.entry.fields.erase(intake::kAfterPublishing);
    if (!rivals.empty() && lateness_of(policy, counted.entry).past_cutoff) break;
    if (assignment.counts == Assignment::Last) rivals.clear();
    rivals.push_back(std::move(counted));
    if (assignment.counts == Assignment::First) break;
  }
  gradebook::Gradebook book = store.book(assignment);
  for (Counted& rival : rivals) {
    rival.is_marked = !book.digest_of(run, rival.entry).empty();
    if (!rival.is_marked && queues_marking) queue_marking(store, assignment, rival);
  }
  // The days of the best rival alone would tell students which one that is.
  const int64_t spent = std::ranges::max(rivals, {}, &Counted::late_days).late_days;
  for (Counted& rival : rivals) rival.late_days = spent;
  const auto waiting = std::ranges::find(rivals, false, &Counted::is_marked);
  if (waiting != rivals.end() || rivals.size() == 1)
    return waiting != rivals.end() ? *waiting : rivals.front();
  const grading::Course marks(book, run, assignment.policy);
  std::vector<Credits> values;
  values.reserve(rivals.size());
  for (const Counted& rival : rivals) values.push_back(most_attainable(marks, policy, rival.entry));
  return rivals[std::ranges::max_element(values) - values.begin()];
}

}  // namespace warpmark::term
