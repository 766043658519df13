#pragma once

#include "course/grading/course.hpp"
#include "service/term/term.hpp"

/// The gradebook keeps each unit's mark and open matters, so that no page reads a whole class's
/// results. Triggers flag a unit as stale, and these functions make its rows again.
namespace warpmark::term {

/// Each of these works in short transactions, so that a hand-in never waits long.
void catch_up(Term& term);
void catch_up_with(Term& term, const Person& student);
/// Settles a few units, and returns false if none was stale.
bool catch_up_a_little(Term& term);
void settle(Term& term, const std::string& assignment, const std::string& unit);

/// A Marked unit is read from the gradebook's results and decisions, not from the derived rows.
class Marked {
 public:
  /// Throws http::Refusal if the unit has handed nothing in.
  Marked(Store& store, const Assignment& assignment, const std::string& unit);
  Marked(const Marked&) = delete;

  const gradebook::Entry& entry() const { return course.run().entries.front(); }

  gradebook::Gradebook book;
  const grading::Course course;
  const grading::Standing standing;
};

/// The stamp changes with anything that publishing would show the student.
std::string publishing_stamp(const grading::Course& course, const gradebook::Entry& entry,
                             const grading::Standing& standing);

/// A trial marks the class under a changed spec, while the marks in force stay as they are.
struct Trial {
  bool is_under_way = false;
  int64_t waiting = 0;
  int64_t same = 0;
  int64_t moves = 0;
};

Trial trial_of(Store& store, const Assignment& assignment);
/// Puts the trial's results in force. `key` is the wanted run's, as the instructor saw it.
void apply_trial(Term& term, const std::string& assignment, const std::string& key);
/// Applies each finished trial that moves no mark.
void apply_harmless_trials(Term& term);
/// Starts a trial of the unchanged spec, as after an upgrade of warpmark or its compilers.
void mark_all_again(Term& term, const Assignment& assignment);
/// Queues the work again that could not be run.
void retry_unmarked(Term& term);

}  // namespace warpmark::term
