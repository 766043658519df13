#include "service/http/message.hpp"
#include "service/term/marks/standings.hpp"
#include "service/term/tokens.hpp"

namespace warpmark::term {

Trial trial_of(Store& store, const Assignment& assignment) {
  Trial trial{wanted_run(store, assignment).key != store.book(assignment).setting("run_key")};
  if (!trial.is_under_way) return trial;
  store.database().run(
      "SELECT sum(trial = 'waiting'), sum(trial = 'same'), sum(trial = 'moves') FROM standings "
      "WHERE assignment = ?",
      {assignment.scope}, [&](const Row& row) {
        trial = {true, row.number(0), row.number(1), row.number(2)};
      });
  trial.waiting += store.database().number("SELECT count(*) FROM stale WHERE assignment = ?",
                                           {assignment.scope});
  return trial;
}

void apply_trial(Term& term, const std::string& name, const std::string& key) {
  term.database().transaction([&] {
    const auto course = term.course();
    const Assignment* assignment = course->assignment(name);
    if (!assignment || wanted_run(term, *assignment).key != key)
      throw http::Refusal(409,
                          "The spec has changed again since this page was loaded, so nothing was "
                          "applied. Load the page again.");
    if (trial_of(term, *assignment).waiting > 0)
      throw http::Refusal(
          409,
          "Some work is still being marked under the new spec. Wait until all of it is listed.");
    term.book(*assignment).set_heading(wanted_run(term, *assignment));
    mark_all_stale(term, *assignment);
  });
}

void apply_harmless_trials(Term& term) {
  const auto is_harmless = [&](const Assignment& assignment) {
    const Trial trial = trial_of(term, assignment);
    return trial.is_under_way && trial.waiting == 0 && trial.moves == 0;
  };
  if (const auto course = term.course(); std::ranges::none_of(course->assignments, is_harmless))
    return;
  term.database().transaction([&] {
    const auto course = term.course();
    for (const Assignment& assignment : course->assignments) {
      if (is_harmless(assignment))
        apply_trial(term, assignment.name, wanted_run(term, assignment).key);
    }
  });
}

void mark_all_again(Term& term, const Assignment& assignment) {
  term.database().transaction([&] {
    term.book(assignment).set("generation", random_token());
    mark_all_stale(term, assignment);
  });
}

void retry_unmarked(Term& term) {
  term.database().transaction([&] {
    term.database().run("DELETE FROM results WHERE NOT complete AND assignment != ''");
    term.database().run(
        "DELETE FROM job_files WHERE job IN (SELECT id FROM jobs WHERE state = 'failed')");
    term.database().run("DELETE FROM jobs WHERE state = 'failed'");
  });
}

}  // namespace warpmark::term
