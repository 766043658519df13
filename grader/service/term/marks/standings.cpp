#include "service/term/marks/standings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/grading/moves.hpp"
#include "course/grading/review.hpp"
#include "service/http/message.hpp"
#include "service/term/marks/counting.hpp"
#include "service/term/marks/summaries.hpp"
#include "support/hash.hpp"

namespace warpmark::term {
namespace {

using gradebook::Entry;

constexpr std::chrono::milliseconds kLongestTransaction{20};

gradebook::Run run_with(gradebook::Run run, Entry entry) {
  run.entries = {std::move(entry)};
  return run;
}

Entry stored_entry(gradebook::Gradebook& book, const std::string& unit) {
  std::optional<Entry> entry = book.entry(unit);
  if (!entry)
    throw http::Refusal(404, "There is no hand-in of this student. Use an id from grades.csv.");
  return std::move(*entry);
}

/// An undecided part has no score, and yet a changed key can move the credits of its other answers.
gradebook::Mark with_decided_credits(const gradebook::Run& run, const grading::Standing& standing) {
  gradebook::Mark mark = grading::mark_of(run.heading, standing.student);
  for (size_t i = 0; i < standing.result.parts.size(); ++i) {
    const result::Part& part = standing.result.parts[i];
    if (!standing.student.parts.at(i).score)
      mark.breakdown +=
          fmt::format("\npart {} so far\t{}", part.id, Credits::of(part.score()).text());
  }
  return mark;
}

class Settler {
 public:
  Settler(Store& store, const Course& course, const Assignment& assignment)
      : store_(store),
        database_(store.database()),
        course_(course),
        assignment_(assignment),
        book_(store.book(assignment)),
        applied_(book_.run_without_class()),
        wanted_(wanted_run(store, assignment)) {}

  void settle(const std::string& unit) {
    const Database::Values key{assignment_.scope, unit};
    const int64_t days_before = database_.number(
        "SELECT late_days FROM standings WHERE assignment = ? AND hand_in = ?", key);
    for (const std::string table : {"standings", "summaries", "matters"})
      database_.run("DELETE FROM " + table + " WHERE assignment = ? AND hand_in = ?", key);
    const std::optional<Counted> counted = counted_in(applied_, unit);
    if (assignment_.spec) counted ? book_.put(counted->entry) : book_.erase(unit);
    if (counted) write_rows(*counted);
    if (days_before != (counted ? counted->late_days : 0)) flag_later_assignments(unit);
    database_.run("DELETE FROM stale WHERE assignment = ? AND hand_in = ?", key);
  }

 private:
  std::optional<Counted> counted_in(const gradebook::Run& run, const std::string& id) {
    if (!assignment_.spec) {
      std::optional<Entry> entry = book_.entry(id);
      return entry ? std::optional(Counted{std::move(*entry)}) : std::nullopt;
    }
    const auto unit = assignment_.units.find(id);
    if (unit == assignment_.units.end()) return std::nullopt;
    return counted_attempt(store_, course_, assignment_, unit->second, run, run.key == wanted_.key);
  }

  /// Work that came during a trial has no mark in force, so it has none that could move.
  std::array<std::string, 3> trial_columns(const Counted& counted,
                                           const grading::Standing& standing) {
    if (wanted_.key == applied_.key) return {};
    const Counted then = *counted_in(wanted_, counted.entry.id);
    if (!then.is_marked) return {"waiting"};
    const grading::Course trial(book_, run_with(wanted_, then.entry), assignment_.policy);
    const grading::Standing after = trial.standing_of(then.entry);
    const auto move = grading::move_between(counted.entry, with_decided_credits(applied_, standing),
                                            with_decided_credits(wanted_, after));
    if (!move || !counted.is_marked) return {"same"};
    return {"moves", move->after, move->causes};
  }

  void write_rows(const Counted& counted) {
    const Entry& entry = counted.entry;
    const grading::Course marks(book_, run_with(applied_, entry), assignment_.policy);
    const grading::Standing standing = marks.standing_of(entry);
    const gradebook::Mark mark = grading::mark_of(applied_.heading, standing.student);
    const std::string alias =
        Hash().add(store_.secret()).add(assignment_.name).add(entry.id).finish().substr(0, 12);
    const auto [trial, trial_mark, trial_causes] = trial_columns(counted, standing);
    database_.run("INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  {assignment_.scope, entry.id, alias, entry.name, counted.attempt,
                   counted.is_marked ? mark.status : "waiting", millionths_of(mark.score),
                   counted.late_days, lateness_of(*assignment_.policy, entry).seconds,
                   publishing_stamp(marks, entry, standing), trial, trial_mark, trial_causes});
    if (!counted.is_marked) return;
    database_.run("INSERT INTO summaries VALUES (?, ?, ?)",
                  {assignment_.scope, entry.id, Blob{summary_of(standing)}});
    for (const grading::Question& question : grading::open_questions(entry, standing)) {
      const grading::Question::Case& open = question.cases.front();
      const std::string likeness =
          Hash().add(open.likeness).add(open.likeness.empty() ? alias : "").finish().substr(0, 24);
      // The lot shares whole groups out among markers.
      const int64_t lot = std::stoll(likeness.substr(0, 7), nullptr, 16);
      database_.run("REPLACE INTO matters VALUES (?, ?, ?, ?, ?, ?)",
                    {assignment_.scope, question.target.name(), entry.id, likeness, lot,
                     int64_t{open.is_regrade}});
    }
  }

  void flag_later_assignments(const std::string& id) {
    const auto unit = assignment_.units.find(id);
    for (const Assignment* later = &assignment_ + 1;
         later != course_.assignments.data() + course_.assignments.size(); ++later) {
      if (unit == assignment_.units.end()) {
        mark_all_stale(store_, *later);
        continue;
      }
      for (const std::string& member : unit->second.members)
        database_.run("REPLACE INTO stale VALUES (?, ?)",
                      {later->scope, later->unit_of(member)->id});
    }
  }

  Store& store_;
  Database& database_;
  const Course& course_;
  const Assignment& assignment_;
  gradebook::Gradebook book_;
  const gradebook::Run applied_;
  const gradebook::Run wanted_;
};

std::vector<std::string> stale_units(Store& store, const Assignment& assignment) {
  return store.database().texts("SELECT hand_in FROM stale WHERE assignment = ? LIMIT 100",
                                {assignment.scope});
}

}  // namespace

bool catch_up_a_little(Term& term) {
  const auto is_stale = [&](const Assignment& assignment) {
    return !stale_units(term, assignment).empty();
  };
  if (const auto course = term.course(); std::ranges::none_of(course->assignments, is_stale))
    return false;
  term.database().transaction([&] {
    const auto course = term.course();
    const auto assignment = std::ranges::find_if(course->assignments, is_stale);
    if (assignment == course->assignments.end()) return;
    const auto end = std::chrono::steady_clock::now() + kLongestTransaction;
    Settler settler(term, *course, *assignment);
    for (const std::string& unit : stale_units(term, *assignment)) {
      settler.settle(unit);
      if (std::chrono::steady_clock::now() > end) break;
    }
  });
  return true;
}

void catch_up(Term& term) {
  while (catch_up_a_little(term)) continue;
}

void settle(Term& term, const std::string& assignment, const std::string& unit) {
  const auto is_stale = [&](const Assignment* known) {
    return known &&
           term.database().number("SELECT 1 FROM stale WHERE assignment = ? AND hand_in = ?",
                                  {known->scope, unit}) != 0;
  };
  if (const auto course = term.course(); !is_stale(course->assignment(assignment))) return;
  term.database().transaction([&] {
    const auto course = term.course();
    if (const Assignment* known = course->assignment(assignment); is_stale(known))
      Settler(term, *course, *known).settle(unit);
  });
}

void catch_up_with(Term& term, const Person& student) {
  const auto course = term.course();
  for (const Assignment& assignment : course->assignments) {
    if (const Unit* unit = assignment.unit_of(student.id)) settle(term, assignment.name, unit->id);
  }
}

Marked::Marked(Store& store, const Assignment& assignment, const std::string& unit)
    : book(store.book(assignment)),
      course(book, run_with(book.run_without_class(), stored_entry(book, unit)), assignment.policy),
      standing(course.standing_of(entry())) {}

std::string publishing_stamp(const grading::Course& course, const Entry& entry,
                             const grading::Standing& standing) {
  const result::Student& student = standing.student;
  Hash hash;
  hash.add(course.book().digest_of(course.run(), entry))
      .add(student.submitted)
      .add(student.lateness);
  hash.add(fmt::format("{} {}", student.score.value_or(-1), course.run().heading.max_score));
  for (const result::Override& decision : student.overrides)
    hash.add(decision.part)
        .add(decision.item)
        .add(decision.why)
        .add(fmt::format("{}", decision.credits));
  for (const result::Part& part : standing.result.parts) {
    for (const result::Finding& note : part.notes) hash.add(note.message);
  }
  return hash.finish().substr(0, 24);
}

}  // namespace warpmark::term
