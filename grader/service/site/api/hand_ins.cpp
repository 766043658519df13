#include "service/site/api/hand_ins.hpp"

#include <fmt/format.h>

#include "marking/report/json.hpp"
#include "marking/result/stored.hpp"
#include "service/site/handlers.hpp"
#include "service/term/marks/deadlines.hpp"
#include "service/term/marks/publishing.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

std::string utc_text(term::Instant instant) {
  return replace_all(gradebook::Zone().text_of(instant), "+00:00", "Z");
}

json receipt_of(const term::Attempt& attempt) {
  return {{"id", attempt.id},
          {"received", utc_text(attempt.received)},
          {"sha256", attempt.sha256},
          {"student", attempt.student},
          {"size", attempt.size}};
}

std::optional<result::Result> result_for_staff(const Visit& visit, const term::Attempt& attempt) {
  const Assignment& assignment = *visit.assignment;
  const term::Unit* unit = assignment.unit_of(attempt.student);
  if (!unit) return std::nullopt;
  term::settle(visit.term, assignment.name, unit->id);
  gradebook::Gradebook book = visit.term.book(assignment);
  const gradebook::Entry entry = term::entry_for(visit.term, *visit.course, *unit, attempt);
  std::optional<result::Result> raw = book.result_of(book.run_without_class(), entry);
  if (!raw) return book.result_of(term::wanted_run(visit.term, assignment), entry);
  const term::Marked marked(visit.term, assignment, unit->id);
  return marked.entry().hash == entry.hash ? marked.standing.result : raw;
}

}  // namespace

term::Attempt visible_attempt(Visit& visit, int64_t id) {
  const std::optional<term::Attempt> attempt = term::find_attempt(visit.term, id);
  const Assignment* assignment = attempt ? visit.course->assignment(attempt->assignment) : nullptr;
  if (!assignment || (visit.assignment && visit.assignment != assignment)) throw not_found();
  const term::Unit* unit = assignment->unit_of(visit.person->id);
  if (!visit.person->is_staff() &&
      (!unit || std::ranges::count(term::attempts_of(visit.term, *assignment, *unit), id,
                                   &term::Attempt::id) == 0))
    throw not_found();
  visit.assignment = assignment;
  return *attempt;
}

std::string state_of(const Visit& visit, const term::Attempt& attempt) {
  const std::string state = visit.database().text(
      "SELECT state FROM jobs INDEXED BY jobs_by_attempt WHERE attempt = ? AND lane = 1 AND state "
      "IN ('queued', 'running')",
      {attempt.id});
  return state.empty() ? "done" : state;
}

std::optional<result::Result> self_check_of(const Visit& visit, const term::Attempt& attempt) {
  const std::string stored =
      visit.database().text("SELECT result FROM self_checks WHERE attempt = ?", {attempt.id});
  return stored.empty() ? std::nullopt : std::optional(result::from_stored(stored));
}

std::string cost_of_lateness(const Visit& visit, const Assignment& assignment,
                             const term::Unit& unit) {
  const term::Outlook outlook = term::outlook_of(visit.term, *visit.course, assignment, unit);
  const bool has_earlier = !term::attempts_of(visit.term, assignment, unit).empty();
  const gradebook::Lateness& lateness = outlook.lateness;
  std::vector<std::string> sentences;
  if (outlook.late_days > 0) {
    sentences.push_back(fmt::format("The deadline has passed, so this uses {} of {} {}.",
                                    outlook.late_days,
                                    unit.members.size() > 1 ? "each member's" : "your",
                                    counted(outlook.late_days_left, "late day")));
  }
  if (outlook.days_from_later > 0) {
    sentences.push_back(
        fmt::format("That takes {} from a later assignment, which may then cost credits.",
                    counted(outlook.days_from_later, "late day")));
  }
  const char* const it_is = outlook.late_days > 0 ? "Even so it is" : "It is";
  if (lateness.past_cutoff) {
    sentences.push_back(
        fmt::format("It is too late for credits: this is kept, but {}.",
                    has_earlier ? "your earlier hand-in stays the one that counts" : "earns none"));
  } else if (outlook.penalty > Credits()) {
    sentences.push_back(fmt::format(
        "{} {} late, which costs {}{} credits.", it_is, gradebook::span_text(lateness.seconds),
        assignment.policy->of_mark ? "up to " : "", outlook.penalty.text()));
    if (has_earlier && assignment.counts == Assignment::Last)
      sentences.emplace_back("It replaces your earlier hand-in, even if that earns more.");
  } else if (lateness.seconds > 0) {
    sentences.push_back(fmt::format("{} {} late, which costs no credits here.", it_is,
                                    gradebook::span_text(lateness.seconds)));
  }
  if (has_earlier && assignment.counts == Assignment::First)
    sentences.emplace_back("Only your first hand-in counts, so this one will not.");
  if (term::published_at(visit.term, assignment) != 0)
    sentences.emplace_back(
        "Marks have been published, so a marker will decide whether this counts.");
  return join(sentences, " ");
}

Response list_assignments(Visit& visit) {
  term::catch_up_with(visit.term, *visit.person);
  json all = json::array();
  for (const Assignment& assignment : visit.course->assignments) {
    if (!assignment.is_open(term::now()) && !visit.person->is_staff()) continue;
    const term::Unit* unit = assignment.unit_of(visit.person->id);
    const auto due = unit ? term::outlook_of(visit.term, *visit.course, assignment, *unit).due
                          : assignment.policy->due;
    all.push_back({{"name", assignment.name},
                   {"title", assignment.title},
                   {"due", due ? json(utc_text(*due)) : json()},
                   {"warning", unit ? cost_of_lateness(visit, assignment, *unit) : ""}});
  }
  return json_reply(all);
}

Response post_submission(Visit& visit) {
  return json_reply(receipt_of(term::hand_in(visit.term, *visit.assignment, *visit.person,
                                             visit.request->body.view(), visit.request->arrived)),
                    201);
}

Response list_submissions(Visit& visit) {
  const term::Unit* unit = visit.assignment->unit_of(visit.person->id);
  json receipts = json::array();
  for (const term::Attempt& attempt : visit.person->is_staff()
                                          ? term::all_attempts(visit.term, *visit.assignment)
                                          : term::attempts_of(visit.term, *visit.assignment, *unit))
    receipts.push_back(receipt_of(attempt));
  return json_reply(receipts);
}

Response get_submission(Visit& visit) {
  const term::Attempt attempt = visible_attempt(visit, number_in(visit.argument));
  json reply = receipt_of(attempt);
  reply["state"] = state_of(visit, attempt);
  std::optional<result::Result> result;
  if (visit.person->is_staff()) {
    result = result_for_staff(visit, attempt);
  } else if (auto published = term::published_for(visit.term, *visit.assignment, visit.person->id);
             published && published->attempt == attempt.id) {
    result = std::move(published->result);
    reply["mark"] = published->score.value();
  } else {
    result = self_check_of(visit, attempt);
  }
  reply["result"] = result ? json::parse(report::to_json(*result)) : json();
  return json_reply(reply);
}

Response get_archive(Visit& visit) {
  const term::Attempt attempt = visible_attempt(visit, number_in(visit.argument));
  std::string bytes = term::archive_of(visit.term, attempt);
  const std::string name =
      fmt::format("{}-{}{}", visit.assignment->name, attempt.id, term::archive_extension(bytes));
  return http::download(name, std::move(bytes));
}

}  // namespace warpmark::site
