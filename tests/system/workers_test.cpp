#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <utility>

#include "sample_batch.hpp"
#include "sandbox/sandbox.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

TEST_SUITE("workers") {

using namespace warpmark;
using namespace warpmark::workers;
using namespace warpmark::test;

namespace {

/// The workers are this thread's only children.
std::vector<std::string> workers() { return split_words(read_file("/proc/thread-self/children")); }

/// Sends the signal to the only worker as it is given "s1", the first so many times.
void strike(SampleBatch& sample, int signal, int times) {
  sample.batch.earlier_evidence = [=](const Task& task) mutable {
    if (task.id == "s1" && times-- > 0) kill(std::stoi(workers().at(0)), signal);
    return Evidence{{"kept", task.id}};
  };
  mark_here(sample.batch, 1);
}

std::string detail_of(const Outcome& outcome) {
  return outcome.result.parts.at(0).not_run.at(0).observed;
}

/// Why a batch gives up on a worker that runs this script.
std::string end_of_stand_in(const std::string& script, const WorkerLimits& limits) {
  SampleBatch sample(1);
  sample.batch.program = sample.folder.path() / "stand-in";
  write_file(sample.batch.program, "#!/bin/bash\nulimit -t 20\n" + script);
  fs::permissions(sample.batch.program, fs::perms::owner_all);
  sample.batch.limits = limits;
  mark_here(sample.batch, 1);
  return detail_of(sample.outcomes.at("s0"));
}

}  // namespace

TEST_CASE("a few workers mark many submissions as check does, and are gone afterwards") {
  for (const unsigned jobs : {1, 3}) {
    SampleBatch sample(12);
    const std::string bulk(3 << 20, '\0');
    std::set<std::string> seen;
    sample.batch.earlier_evidence = [&](const Task& task) {
      for (const std::string& worker : workers()) seen.insert(worker);
      return Evidence{{"kept", task.id == "s5" ? bulk : task.id}};
    };
    Progress last;
    sample.batch.progress = [&](const Progress& progress) { last = progress; };
    mark_here(sample.batch, jobs);
    CHECK(sample.agrees_with_check());
    CHECK(sample.outcomes.at("s4").evidence.at("kept") == "s4");
    CHECK((sample.outcomes.at("s5").evidence.at("kept") == bulk));
    CHECK(seen.size() == jobs);
    CHECK(last.done == 12);
    CHECK(workers().empty());
  }
}

TEST_CASE("a worker that is killed once costs nothing") {
  SampleBatch sample(3);
  strike(sample, SIGKILL, 1);
  CHECK(sample.agrees_with_check());
}

TEST_CASE("a submission on which workers die or hang is not run, and the others are marked") {
  SampleBatch sample(4);
  std::string detail = "Its worker was ended by signal 9 (Killed).";
  SUBCASE("dying") { strike(sample, SIGKILL, 2); }
  SUBCASE("hanging") {
    sample.batch.limits.idle_seconds = 0.5;
    strike(sample, SIGSTOP, 2);
    detail = "Its worker did nothing for 0.5 s.";
  }
  CHECK(sample.statuses() == "passed not-run passed failed");
  const Outcome& outcome = sample.outcomes.at("s1");
  CHECK(detail_of(outcome) == detail);
  CHECK(outcome.result.pending() == outcome.result.max_score());
  CHECK(outcome.evidence.at("kept") == "s1");
}

TEST_CASE("a worker's own time and memory are limited") {
  CHECK(end_of_stand_in("while :; do :; done", {.cpu_seconds = 0.1}) ==
        "Its worker used more than its 0.1 s of CPU time.");
  CHECK(end_of_stand_in("printf -v text %20000000s; sleep 60", {.memory_bytes = 16 << 20}) ==
        "Its worker used more than its 16 MiB of memory.");
}

TEST_CASE("a folder that cannot be read is not run") {
  SampleBatch sample(2);
  fs::remove_all(sample.batch.tasks[0].folder);
  mark_here(sample.batch, 2);
  CHECK(sample.statuses() == "not-run failed");
  CHECK(contains(detail_of(sample.outcomes.at("s0")), "no such folder"));
}

TEST_CASE("no mark comes from a spec that was changed meanwhile") {
  const SpecCopy copy;
  const spec::Assignment assignment = spec::load_assignment(copy.assignment());
  SampleBatch sample(2, assignment);
  sample.batch.progress = [&, changed = false](const Progress&) mutable {
    if (!std::exchange(changed, true))
      copy.edit("gpus/assignment.yaml", "tolerance: 1 %", "tolerance: 2 %");
  };
  CHECK_THROWS_AS(mark_here(sample.batch, 1), UsageError);
  CHECK(sample.outcomes.empty());
  CHECK(workers().empty());
}

TEST_CASE("workers end with a coordinator that is killed, and leave no files") {
  SampleBatch sample(8);
  const Folder temporary;
  REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
  const pid_t coordinator = fork();
  if (coordinator == 0) {
    setenv("TMPDIR", temporary.path().c_str(), 1);
    sample.batch.finished = [](const Task&, const Outcome&) { raise(SIGKILL); };
    mark_here(sample.batch, 2);
    _exit(0);
  }
  int status = 0;
  waitpid(coordinator, &status, 0);
  CHECK(WIFSIGNALED(status));
  int orphans = 0;
  while (wait(nullptr) > 0) ++orphans;
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  CHECK(orphans == 2);
  CHECK(fs::is_empty(temporary.path()));
}

TEST_CASE("large cases that do not fit side by side take turns") {
  const SpecCopy copy;
  copy.edit("gpus/4-benchmark.yaml", "size: 2^29 + 1", "size: 2^20 + 1");
  copy.edit("gpus/4-benchmark.yaml", "needs_memory: 9 GB", "needs_memory: 1 GB");
  const spec::Assignment assignment = spec::load_assignment(copy.assignment());
  SampleBatch sample(2, assignment);
  sample.batch.options.parts = {"4"};
  sample.batch.memory_bytes = 2 * kGiB;
  for (const Task& task : sample.batch.tasks)
    write_file(task.folder / "scale.cu", reference_file("scale.cu"));
  mark_here(sample.batch, 2);
  CHECK(sample.statuses() == "passed passed");
  CHECK(codes_of(sample.outcomes.at("s1").result.parts.at(0).notes) == "-");
}

}  // TEST_SUITE("workers")
