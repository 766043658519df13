#include "marking/checks/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "marking/checks/incidents.hpp"
#include "marking/checks/reported.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

using spec::Shape;

/// Describes how the run failed, regardless of its results, or returns "" if it did not.
std::string run_failure_of(const evidence::Run& run) {
  for (const Incident& incident : incidents_of(run)) {
    if (incident.fault ? incident.fault->fatal : incident.code != "data-race")
      return fmt::format("it has the finding {}", incident.code);
  }
  return run.outcome.succeeded() ? "" : "it " + run.ending;
}

std::string flaw_of_reference(const Trial& trial, const Comparer& comparer) {
  const std::string failure = run_failure_of(*trial.reference);
  return failure.empty() ? comparer.flaw_of(trial, *trial.reference) : failure;
}

/// A flaw that would disqualify a reference run is a fault, whatever the right results are.
std::optional<Difference> plain_fault(const Trial& trial, const Comparer& comparer) {
  std::string flaw = comparer.flaw_of(trial, trial.run);
  if (flaw.ends_with('.')) flaw.pop_back();
  return flaw.empty() ? std::nullopt : std::optional(Difference{flaw});
}

/// A harness may itself call exit() or never destroy its object. The reference's run shows that;
/// without a reference, the harness's source is searched for either.
bool was_broken_off(const Trial& trial, bool is_alone) {
  if (harness_finished(trial.run)) return false;
  if (trial.reference && !is_alone) return harness_finished(*trial.reference);
  return trial.run.reports.contains("harness") &&
         std::ranges::none_of(trial.program.plan.harness, [](const plan::GivenFile& file) {
           return contains(lower(file.text), "exit(") || contains(file.text, "new ");
         });
}

std::optional<Difference> difference_in(const Trial& trial, const Comparer& comparer,
                                        bool is_alone) {
  auto difference = is_alone ? plain_fault(trial, comparer) : comparer.compare(trial);
  if (!difference && was_broken_off(trial, is_alone))
    difference = {"the program ended before the harness had finished"};
  return difference;
}

Observation observe(const Trial& trial, const Difference& difference) {
  const evidence::Run& run = trial.run;
  Observation observation{.trial = &trial,
                          .message = fmt::format("In {}, {}.", trial.describe(), difference.what),
                          .expected = difference.expected,
                          .observed = difference.observed,
                          .is_wrong_result = true,
                          .map = difference.map,
                          .pictures = difference.pictures};
  for (const Incident& incident : incidents_of(run))
    observation.follows_from.push_back(incident.code);
  if (!run.outcome.succeeded()) {
    observation.follows_from.emplace_back("crashed");
    observation.message += fmt::format(" The program {}.", run.ending);
  }
  if (trial.program.is_on_host()) return observation;
  // Memory that no kernel reads in this case may be what one reads unwritten in another.
  if (std::ranges::any_of(run.trace.calls, &trace::Call::unwritten_bytes))
    observation.follows_from.emplace_back("uninitialized-read");
  if (run.trace.launches.empty()) observation.follows_from.emplace_back("no-kernel");
  const std::string failure = first_failed_call(run.trace, &observation.where);
  if (!failure.empty()) observation.message += " " + failure;
  return observation;
}

}  // namespace

spec::Key causes_setting() {
  return {"follows_from", spec::list_of(Shape::Text),
          "If one of these codes is charged, this check's finding counts as its consequence."};
}

std::vector<std::string> causes_in(const Setup& setup) {
  return setup.node.texts_of("follows_from");
}

std::vector<spec::Key> comparison_settings(std::vector<spec::Key> more) {
  more.insert(
      more.end(),
      {{"tolerance", Shape::Expression,
        "A number may differ from the expected one by this share of it. The default is 1e-5, or 0 "
        "with `ulps`."},
       {"absolute", Shape::Expression,
        "This absolute error is allowed on top of `tolerance`, for values near zero. The default "
        "is 0."},
       {"ulps", Shape::Expression,
        "This many units in the last place are allowed on top of both. The default is 0."},
       {"misses", Shape::Expression,
        "This share of an output's numbers may be further off, such as 0.1 % or 5 / count. The "
        "default is 0."},
       {"case", spec::list_of(Shape::Text),
        "Only these cases are compared, where `*` matches any text. By default all are."},
       {"code", Shape::Text,
        "The finding gets this code, so that it can have its own deduction. The default is "
        "`wrong-result` for `results`, and else `wrong-output`."},
       {"without_reference", Shape::Flag,
        "If true, no reference is run, and only evident faults such as NaN or no result at all are "
        "found. `release` sets it; the default is false."},
       causes_setting()});
  return more;
}

ProgramCheck comparison(const Setup& setup, const std::string& usual_code,
                        const Comparer& comparer) {
  const std::string code = setup.node.text_or("code", usual_code);
  const bool lacks_reference = setup.node.flag("without_reference", false);
  std::set<std::string> names;
  bool needs_reference = false;
  for (const spec::Case* test_case : setup.cases()) {
    names.insert(test_case->name);
    needs_reference |= !lacks_reference && comparer.needs_reference(*test_case);
  }
  const auto judge = [comparer, code, names, causes = causes_in(setup), lacks_reference](
                         const std::vector<Trial>& trials, std::vector<Observation>& observations) {
    for (const Trial& trial : trials) {
      if (!names.contains(trial.test_case.name)) continue;
      const bool wants_reference = comparer.needs_reference(trial.test_case);
      const std::string flaw =
          wants_reference && !lacks_reference ? flaw_of_reference(trial, comparer) : "";
      if (!flaw.empty()) {
        observations.push_back(
            {.trial = &trial,
             .code = code,
             .message = fmt::format("Not run: the reference solution fails in {}: {}.",
                                    trial.describe(), flaw),
             .kind = Observation::NotRun,
             .is_wrong_result = true});
      } else if (const auto difference =
                     difference_in(trial, comparer, wants_reference && lacks_reference)) {
        Observation& observation = observations.emplace_back(observe(trial, *difference));
        observation.code = code;
        observation.follows_from.insert(observation.follows_from.end(), causes.begin(),
                                        causes.end());
      }
    }
  };
  return {.codes = {code}, .judge = judge, .needs_reference = needs_reference};
}

}  // namespace warpmark::checks
