// What the checks of threaded programs make of reports that this machine cannot be made to give.
#include <doctest/doctest.h>

#include "fixtures.hpp"
#include "marking/checks/check.hpp"
#include "support/text.hpp"

TEST_SUITE("thread_reports") {

using namespace warpmark;
using checks::Observation;

namespace {

evidence::Run run_with(const test::Files& reports, int status = 0) {
  evidence::Run run{.reports = reports};
  run.outcome.status = status;
  return run;
}

/// What the sort's check with this code observes in a further run. The usual run is the same.
Observation observed(const std::string& code, const evidence::Run& run,
                     const evidence::Run& reference = {}) {
  static const spec::Assignment assignment = spec::load_assignment("openmp");
  const spec::Part& part = assignment.parts.at(4);
  const spec::Case& test_case =
      *std::ranges::find(part.program->cases, "scattered keys", &spec::Case::name);
  const std::vector<evidence::Run> runs{run};
  std::vector<checks::Trial> trials(
      2, {*part.program, test_case, test_case.draw(1), runs, &reference});
  trials.back().toolchain = "further";
  std::vector<Observation> observations;
  for (const checks::ProgramCheck& check : checks::make_checks(assignment, part).on_runs) {
    if (check.codes.front() == code) check.judge(trials, observations);
  }
  REQUIRE(!observations.empty());
  return observations.front();
}

/// Five rounds, of which the last three are slower by `spread`.
evidence::Run timed(double speedup, double spread = 1, double waited = 0) {
  std::string times;
  for (const double factor : {1.0, 1.0, spread, spread, spread})
    times += "1 1 0\n4 " + std::to_string(factor / speedup) + " " + std::to_string(waited) + "\n";
  return run_with({{"times", times}});
}

evidence::Run under_perf(const std::string& instructions) {
  return run_with({{"perf", "# started on Fri Jan  1 12:00:00 2027\n\n" + instructions +
                                ",,instructions:u,812345,100.00,,\n"
                                "<not supported>,,cache-misses:u,0,100.00,,\n"}});
}

}  // namespace

TEST_CASE("a race detector that is not at work proves nothing") {
  evidence::Run failed = run_with({}, 66);
  failed.outcome.errors = "FATAL: ThreadSanitizer: unexpected memory mapping\n";
  CHECK(observed("data-race", failed).kind == Observation::NotRun);
  CHECK(contains(observed("data-race", failed).observed, "unexpected memory mapping"));

  const std::string race =
      "WARNING: ThreadSanitizer: data race (pid=2)\n  Write of size 4 at 0x10 by thread T1:\n";
  const auto with_detector = [&](const std::string& state) {
    return observed("data-race",
                    run_with({{"race-detector", state}, {"addresses-races.2", race}}, 66));
  };
  CHECK(with_detector("ready\n").kind == Observation::Fault);
  CHECK(with_detector("Archer did not load.\n").kind == Observation::NotRun);
  CHECK(observed("data-race", run_with({{"race-detector", "ready\n"}}, 66)).kind ==
        Observation::Undecided);
}

TEST_CASE("steps that were not counted to the end go to a marker") {
  for (const char* report : {"", "100 100 100 0 0x0\n", "100 100 100 0 0x0\nabandoned\n"}) {
    CHECK(observed("work-not-shared", run_with({{"addresses-steps", report}})).kind ==
          Observation::Undecided);
  }
  const Observation locked =
      observed("work-not-shared", run_with({{"addresses-steps", "800 700 0 600 0x0\nend\n"}}));
  CHECK(locked.kind == Observation::Fault);
  CHECK(contains(locked.message, "under one lock"));
}

TEST_CASE("poor scaling costs credits only on a quiet machine") {
  CHECK(observed("poor-scaling", timed(1.9), timed(3.6)).kind == Observation::Advice);
  CHECK(observed("poor-scaling", timed(1.7), timed(3.6)).kind == Observation::Fault);
  CHECK(observed("poor-scaling", timed(1.7, 1.3), timed(3.6)).kind == Observation::Undecided);
  CHECK(observed("poor-scaling", timed(1.7, 1, 0.2), timed(3.6)).kind == Observation::Undecided);
  CHECK(observed("poor-scaling", timed(1.7), timed(3.6, 1.3)).kind == Observation::Undecided);
  CHECK(observed("poor-scaling", run_with({}, 1), timed(3.6)).kind == Observation::Undecided);
  CHECK(observed("poor-scaling", timed(1.7), run_with({})).kind == Observation::NotRun);
}

TEST_CASE("counts from perf") {
  const Observation fine = observed("excess-instructions", under_perf("5000"), under_perf("1000"));
  CHECK(fine.kind == Observation::Advice);
  CHECK(contains(fine.message, "5.00 times the reference's instructions (5000), measured by perf"));
  CHECK(observed("excess-instructions", under_perf("5001"), under_perf("1000")).kind ==
        Observation::Fault);
  CHECK(observed("excess-instructions", under_perf("<not counted>"), under_perf("1000")).kind ==
        Observation::Undecided);
  CHECK(observed("excess-instructions", under_perf("5001"), run_with({})).kind ==
        Observation::NotRun);
}

}  // TEST_SUITE("thread_reports")
