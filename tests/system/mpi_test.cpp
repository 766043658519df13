// The tracer under the first MPI on PATH. `validate mpi` covers the assignment and the other kinds.
#include <doctest/doctest.h>

#include <set>

#include "execution/cache/cached_program.hpp"
#include "execution/runner/launcher_notices.hpp"
#include "fixtures.hpp"
#include "marking/checks/check.hpp"
#include "support/text.hpp"

TEST_SUITE("mpi") {

using namespace warpmark;

namespace {

const spec::Assignment& assignment() {
  static const spec::Assignment loaded =
      spec::load_assignment(test::source_path("tests/data/mpi").string());
  return loaded;
}

bool lacks_mpi() {
  if (find_program("mpicxx") && find_program("mpirun")) return false;
  test::skip("there is no MPI");
  return true;
}

struct Judged {
  evidence::Run run;
  std::vector<checks::Observation> observations;
};

cache::CachedProgram built_with(const plan::Plan& plan) {
  static const submission::Submission submission =
      submission::open_folder(test::source_path("tests/data/mpi"));
  return {submission, plan, nullptr, {}, {}, ""};
}

cache::CachedProgram& usual_build() {
  static cache::CachedProgram program = built_with(assignment().parts[0].program->plan);
  return program;
}

Judged run_group(uint64_t group, cache::CachedProgram& program = usual_build()) {
  const spec::Part& part = assignment().parts[0];
  REQUIRE_MESSAGE(program.build().programs.size() == 1, program.build().error.message);

  const spec::Arguments arguments{{"ranks", 4}, {"group", group}};
  runner::Request request{part.program->command_line(arguments)};
  request.values["ranks"] = "4";
  const cache::CachedProgram::Done done = program.run(0, request);
  std::vector<evidence::Run> runs{done.run};
  program.finish(0, {{runs.data(), done.key}});
  const std::vector<checks::Trial> trials{{*part.program, part.program->cases[0], arguments, runs}};
  Judged judged{runs[0]};
  for (const checks::ProgramCheck& check : checks::make_checks(assignment(), part).on_runs)
    check.judge(trials, judged.observations);
  return judged;
}

/// The program prints "NUMBER|NAME|FINDINGS" for each scenario. Returns how many there were.
size_t check_scenarios(const Judged& judged) {
  std::vector<std::string> lines = split(trim(judged.run.outcome.output), '\n');
  std::erase_if(lines, [](const std::string& line) { return !contains(line, "|"); });
  for (const std::string& line : lines) {
    const std::vector<std::string> fields = split(line, '|');
    REQUIRE(fields.size() == 3);
    std::set<std::string> codes;
    std::string messages;
    for (const checks::Observation& each : judged.observations) {
      if (!contains(each.message, "(scenario = " + fields[0] + ")")) continue;
      codes.insert(each.code + (each.kind == checks::Observation::Fault ? "" : "?"));
      messages += each.message + "\n";
      CHECK(each.where.file == "scenarios.cpp");
    }
    INFO(fields[1], ": ", messages);
    CHECK((codes.empty() ? "-" : join({codes.begin(), codes.end()}, "+")) == fields[2]);
  }
  return lines.size();
}

std::string message_of_fatal(uint64_t group) {
  const Judged judged = run_group(group);
  // Not by a limit of the sandbox.
  CHECK(judged.run.outcome.ending == Ending::Exited);
  CHECK(check_scenarios(judged) == 1);
  REQUIRE(judged.observations.size() == 1);
  return judged.observations[0].message;
}

std::string place_of(const std::string& text) {
  const std::string source = read_file(test::source_path("tests/data/mpi/scenarios.cpp"));
  return "scenarios.cpp:" + std::to_string(split(source.substr(0, source.find(text)), '\n').size());
}

}  // namespace

TEST_CASE("safe and unsafe programs are told apart, and all get their data") {
  if (lacks_mpi()) return;
  const Judged judged = run_group(0);
  REQUIRE_MESSAGE(judged.run.outcome.succeeded(), judged.run.outcome.output,
                  judged.run.outcome.errors);
  CHECK(check_scenarios(judged) > 30);
  const auto record = [](const evidence::Run& run) { return run.reports.at("mpi.0"); };
  CHECK(record(run_group(0).run) == record(judged.run));
}

TEST_CASE("a deadlock is named by who waits for whom") {
  if (lacks_mpi()) return;
  const std::string receive = "MPI_Recv (" + place_of("MPI_Recv(&in") + ")";
  CHECK(message_of_fatal(1) ==
        "With 4 ranks (scenario = 1), the program never ends: rank 1 waits in " + receive +
            " for rank 2 to send; rank 2 waits there for rank 3 to send; rank 3 waits there for "
            "rank 1 to send. 1 more rank waits too.");
  CHECK(contains(message_of_fatal(2), "but rank 0 has finished. Rank 0's MPI_Send (" +
                                          place_of("MPI_Send(&out") +
                                          ") does not match: it has tag 7, not 8."));
  CHECK(contains(message_of_fatal(3), "rank 0 waits in MPI_Test"));
  CHECK(contains(message_of_fatal(4), "for rank 1 to call it too; rank 1 waits in " + receive));
}

TEST_CASE("a call that MPI refuses is named") {
  if (lacks_mpi()) return;
  CHECK(contains(message_of_fatal(5), "MPI_Send fails on rank 0: "));
}

TEST_CASE("a program that gives up keeps its status and its last words") {
  if (lacks_mpi()) return;
  const ProcessOutcome outcome = run_group(6).run.outcome;
  CHECK(outcome.status == 3);
  CAPTURE(outcome.errors);
  CHECK(contains(outcome.errors, "last words\n"));
  CHECK_FALSE(contains(outcome.errors, "MPI_ABORT"));
}

TEST_CASE("the launcher's notices go, whether they come before the program's words or after") {
  const std::string rule = std::string(74, '-') + '\n';
  const std::string notice = rule + "MPI_ABORT was invoked\n" + rule + '\0';
  const std::string words = "last words\n";
  CHECK(runner::without_launcher_notices(words + notice + notice) == words);
  CHECK(runner::without_launcher_notices(notice + words + notice) == words);
  CHECK(runner::without_launcher_notices(notice + notice + words) == words);
}

TEST_CASE("an MPI whose ranks cannot reach one another is no fault of the program") {
  if (lacks_mpi()) return;
  plan::Plan plan = assignment().parts[0].program->plan;
  plan.recipe.value().environment["OMPI_MCA_btl"] = "self";
  cache::CachedProgram program = built_with(plan);
  program.share_build_of(usual_build());
  CHECK_THROWS_AS(run_group(0, program), plan::MissingToolchain);
}

}  // TEST_SUITE("mpi")
