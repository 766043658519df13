#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <utility>

#include "course/workers/slurm/client.hpp"
#include "course/workers/slurm/job.hpp"
#include "sample_batch.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

// Against the daemons that support/with_slurm.sh starts, where an array has at most 3 tasks.

TEST_SUITE("slurm" * doctest::skip(std::getenv("WARPMARK_TEST_CLUSTER") == nullptr)) {

using namespace warpmark;
using namespace warpmark::workers;
using namespace warpmark::test;

namespace {

struct Killed {};

struct ClusterBatch : SampleBatch {
  /// Each start of a task is logged in the file "starts", and then `setup` runs beside that file.
  ClusterBatch(size_t size, const std::string& setup, const std::string& settings = "")
      : SampleBatch(size) {
    write_file(
        folder.path() / "setup.sh",
        fmt::format("cd {}\necho $SLURM_ARRAY_JOB_ID >>starts\n{}\n", folder.string(), setup));
    write_file(site, fmt::format("format: 1\npoll_seconds: 0.5\nsetup: . {}/setup.sh\n{}\n",
                                 folder.string(), settings));
  }

  void run() const { mark_on_cluster(batch, spool.folder(), site); }
  std::vector<slurm::QueuedTask> queue() const { return slurm::queued_tasks(job_prefix(spool)); }
  std::vector<std::string> lines_of(const char* file) const {
    const fs::path path = folder.path() / file;
    return fs::exists(path) ? split(trim(read_file(path)), '\n') : std::vector<std::string>();
  }
  size_t arrays() const {
    const std::vector<std::string> starts = lines_of("starts");
    return std::set(starts.begin(), starts.end()).size();
  }

  /// Runs a coordinator that ends by `exception` once so many tasks have started.
  template <class Exception>
  void run_until_started(size_t tasks, Exception exception) {
    batch.progress = [&](const Progress&) {
      if (lines_of("starts").size() >= tasks) throw exception;
    };
    CHECK_THROWS_AS(run(), Exception);
    batch.progress = [](const Progress&) {};
  }

  fs::path site = folder.path() / "site.yaml";
  slurm::Spool spool{folder.path() / "100%j of a class's/slurm"};
};

constexpr const char* kWaitForGo = "for _ in {1..1200}; do [ -e go ] && break; sleep 0.2; done";

void follows_the_site_and_the_array_limit() {
  ClusterBatch sample(7,
                      "module() { echo $* $SLURM_JOB_PARTITION $CUDA_VISIBLE_DEVICES "
                      "$(squeue -h -j $SLURM_JOB_ID -o %l | head -1) >>seen; }",
                      "partition: gpu\ngres: gpu:a40:1\ntime: 0:20:00\nmodules: [cuda/13]\n"
                      "submissions_per_task: 2");
  sample.batch.earlier_evidence = [](const Task& task) { return Evidence{{"kept", task.id}}; };
  sample.run();
  CHECK(sample.agrees_with_check());
  CHECK(sample.outcomes.at("s6").evidence.at("kept") == "s6");
  CHECK(sample.lines_of("seen").size() == 4);
  CHECK(sample.lines_of("seen").at(3) == "load cuda/13 gpu 0 20:00");
  CHECK(sample.arrays() == 2);
  CHECK_FALSE(fs::exists(sample.spool.folder()));
}

void waits_for_a_requeued_task() {
  ClusterBatch sample(
      2, "[ -n \"$SLURM_RESTART_COUNT\" ] || { scontrol requeue $SLURM_JOB_ID; sleep 200; exit; }");
  bool has_said_so = false;
  sample.batch.progress = [&](const Progress& progress) {
    has_said_so = has_said_so || progress.waiting_for == "the queue (BeginTime)";
  };
  sample.run();
  CHECK(sample.agrees_with_check());
  CHECK(sample.lines_of("starts").size() == 2);
  CHECK(sample.arrays() == 1);
  CHECK(has_said_so);
}

void repeats_a_task_that_timed_out() {
  ClusterBatch sample(2,
                      "if mkdir first; then\n"
                      "  scontrol update job=$SLURM_JOB_ID EndTime=now+2; sleep 200; exit\n"
                      "fi\ncat 100*/slurm/logs/* >logs",
                      "time: 5");
  sample.run();
  CHECK(sample.agrees_with_check());
  CHECK(sample.arrays() == 2);
  CHECK(contains(read_file(sample.folder.path() / "logs"), "DUE TO TIME LIMIT"));
}

/// Each task that comes to "s1" sticks on a pipe in place of its evidence, and is cancelled.
void blames_only_the_submission_that_tasks_end_on() {
  ClusterBatch sample(
      4, "for file in 100*/slurm/evidence/*; do mkfifo pipe$$; mv pipe$$ \"$file\"; done",
      "attempts: 2");
  sample.batch.earlier_evidence = [](const Task& task) {
    return task.id == "s1" ? Evidence{{"kept", "s1"}} : Evidence();
  };
  sample.batch.progress = [&](const Progress&) {
    const std::string key = fs::directory_iterator(sample.spool.evidence(""))->path().filename();
    if (!fs::exists(sample.spool.start_mark(key))) return;
    for (const slurm::QueuedTask& task : sample.queue()) {
      if (contains(read_file(sample.spool.array(task.array) / task.index), key))
        slurm::cancel({task.id});
    }
  };
  sample.run();
  CHECK(sample.statuses() == "passed not-run passed failed");
  const Outcome& outcome = sample.outcomes.at("s1");
  CHECK(contains(outcome.result.parts.at(0).not_run.at(0).observed, "CANCELLED"));
  CHECK(outcome.evidence.at("kept") == "s1");
}

void gives_up_on_a_setup_that_fails() {
  ClusterBatch sample(2, "module() { echo no module $2; false; }", "modules: [cuda/99]");
  sample.run();
  CHECK(sample.statuses() == "not-run not-run");
  CHECK(sample.lines_of("starts").size() == 3);
  CHECK(sample.outcomes.at("s0").result.parts.at(0).not_run.at(0).observed.ends_with(
      "no module cuda/99"));
  CHECK(regular_files(sample.spool.folder()).size() == 3);
}

void takes_over_from_a_killed_coordinator() {
  ClusterBatch sample(4, kWaitForGo, "submissions_per_task: 2");
  sample.run_until_started(2, Killed{});
  CHECK_FALSE(slurm::runs_nothing_of(slurm::Owners::ThisUser));
  CHECK_FALSE(slurm::runs_nothing_of(slurm::Owners::Anyone));

  // The second is killed as well, while it stores its second result.
  const auto store = sample.batch.finished;
  sample.batch.progress = [&](const Progress&) { write_file(sample.folder.path() / "go", ""); };
  sample.batch.finished = [&](const Task& task, Outcome outcome) {
    if (!sample.outcomes.empty()) throw Killed{};
    store(task, std::move(outcome));
  };
  CHECK_THROWS_AS(sample.run(), Killed);

  const std::vector<Task> all = sample.batch.tasks;
  std::erase_if(sample.batch.tasks,
                [&](const Task& task) { return sample.outcomes.contains(task.id); });
  sample.batch.finished = store;
  sample.run();
  sample.batch.tasks = all;
  CHECK(sample.agrees_with_check());
  CHECK(sample.lines_of("starts").size() == 2);
}

void takes_no_result_for_a_submission_that_has_changed() {
  ClusterBatch sample(1, "");
  const auto store =
      std::exchange(sample.batch.finished, [](const Task&, const Outcome&) { throw Killed{}; });
  CHECK_THROWS_AS(sample.run(), Killed);
  write_file(sample.batch.tasks[0].folder / "answers.yaml", "");
  sample.batch.tasks[0].fingerprint = "second";
  sample.batch.finished = store;
  sample.run();
  CHECK(sample.statuses() == "failed");
}

bool has_left_the_queue(const ClusterBatch& sample) {
  return std::ranges::all_of(
      sample.queue(), [](const slurm::QueuedTask& task) { return task.state == "COMPLETING"; });
}

void cancels_its_tasks_at_ctrl_c() {
  ClusterBatch sample(1, kWaitForGo);
  sample.run_until_started(1, Interrupted{SIGINT});
  CHECK(has_left_the_queue(sample));
}

std::string why_not_run(const ClusterBatch& sample, const char* id) {
  return sample.outcomes.at(id).result.parts.at(0).not_run.at(0).message;
}

void keeps_the_results_beside_tasks_that_are_held() {
  ClusterBatch sample(
      3,
      "case $SLURM_ARRAY_TASK_ID in\n"
      "  0) scontrol requeuehold ${SLURM_ARRAY_JOB_ID}_0; sleep 200; exit ;;\n"
      "  1) scontrol requeuehold State=SpecialExit $SLURM_JOB_ID; sleep 200; exit ;;\n"
      "esac",
      "submissions_per_task: 1");
  sample.run();
  size_t held = 0;
  for (const auto& [id, outcome] : sample.outcomes) {
    if (outcome.result.parts.at(0).not_run.empty()) continue;
    ++held;
    CHECK(contains(why_not_run(sample, id.c_str()), "is held (Slurm says: job requeued in "));
  }
  CHECK(held == 2);
  CHECK(sample.outcomes.size() == 3);
  CHECK(sample.lines_of("starts").size() == 3);
  CHECK(has_left_the_queue(sample));
}

void gives_up_with(const std::string& settings, const std::string& reason) {
  ClusterBatch sample(2, "", settings);
  sample.run();
  CHECK(sample.statuses() == "not-run not-run");
  const std::string why = why_not_run(sample, "s1");
  CHECK_MESSAGE(contains(why, reason), why);
  CHECK(contains(why, "_0 was cancelled. "));
  CHECK(sample.queue().empty());
}

void waits_beyond_its_patience() {
  ClusterBatch sample(1, "", "patience_seconds: 2\noptions: [--begin=now+600]");
  int reports = 0;
  sample.batch.progress = [&](const Progress& progress) {
    if (contains(progress.waiting_for, "BeginTime") && ++reports == 10) throw Interrupted{SIGINT};
  };
  CHECK_THROWS_AS(sample.run(), Interrupted);
}

/// `warpmark grade --slurm` on the sample, as words for a shell. Its squeue gives no answer while
/// the file "down" exists, and counts these calls in "unanswered".
std::string grade_command(const ClusterBatch& sample) {
  const fs::path squeue = sample.folder.path() / "bin/squeue";
  write_file(squeue, fmt::format("#!/bin/sh\n[ -e down ] || {{ touch answered; exec {} \"$@\"; }}\n"
                                 "echo no controller | tee -a unanswered; exit 1\n",
                                 find_program("squeue").value().string()));
  fs::permissions(squeue, fs::perms::owner_all);
  return fmt::format(
      "env PATH=\"$PWD/bin:$PATH\" {} grade gpus {} --part 1 --out marks --slurm --site site.yaml "
      ">log 2>&1",
      shell_word(sample.batch.program.string()),
      shell_word(sample.batch.tasks[0].folder.parent_path().string()));
}

/// Runs the lines in the sample's folder, where `await COMMAND` waits until that succeeds.
int shell(const ClusterBatch& sample, const std::string& lines) {
  return WEXITSTATUS(std::system(
      fmt::format(
          "cd {}\nawait() {{ for _ in $(seq 1000); do \"$@\" && return; sleep 0.2; done; }}\n{}",
          sample.folder.string(), lines)
          .c_str()));
}

void grade_outlives_a_kill_and_an_outage() {
  const ClusterBatch sample(2, kWaitForGo);
  const std::string grade = grade_command(sample);
  CHECK(shell(sample, grade + " & await test -e starts; kill -KILL $!; wait $! 2>log") ==
        128 + SIGKILL);

  write_file(sample.folder.path() / "down", "");
  CHECK(shell(sample, grade) == 3);
  CHECK(contains(sample.lines_of("log").back(), "Slurm cannot be used: no controller."));

  // Once it has had an answer, it waits for the next.
  CHECK(shell(sample, "rm down unanswered answered; " + grade +
                          " & await test -e answered; touch down; await test -e unanswered; "
                          "rm down; touch go; wait $!") == 0);
  CHECK(sample.lines_of("starts").size() == 1);
  CHECK(contains(sample.lines_of("marks/grades.csv").at(1), "passed"));
  CHECK(contains(sample.lines_of("marks/grades.csv").at(2), "failed"));
}

}  // namespace

TEST_CASE("a job that Slurm refuses is a wrong call, in Slurm's words") {
  const ClusterBatch sample(1, "", "partition: nowhere");
  std::string message;
  try {
    sample.run();
  } catch (const UsageError& error) {
    message = error.what();
  }
  CHECK(contains(message, "invalid partition specified: nowhere"));
  CHECK(contains(message, sample.site.string()));
}

TEST_CASE("an idle cluster is known as such, and so are its nodes that are in service") {
  CHECK(slurm::runs_nothing_of(slurm::Owners::ThisUser));
  CHECK(slurm::runs_nothing_of(slurm::Owners::Anyone));
  CHECK_FALSE(slurm::lacks_nodes_for({"--partition=cpu"}));
  CHECK(slurm::lacks_nodes_for({"--partition=drained"}));
}

// At once, since each mostly waits, and since batches of one user must keep apart.
TEST_CASE("batches survive what happens on a cluster") {
  std::vector<std::future<void>> scenarios;
  for (const auto scenario :
       {follows_the_site_and_the_array_limit, waits_for_a_requeued_task,
        repeats_a_task_that_timed_out, blames_only_the_submission_that_tasks_end_on,
        gives_up_on_a_setup_that_fails, takes_over_from_a_killed_coordinator,
        takes_no_result_for_a_submission_that_has_changed, cancels_its_tasks_at_ctrl_c,
        keeps_the_results_beside_tasks_that_are_held, waits_beyond_its_patience,
        grade_outlives_a_kill_and_an_outage})
    scenarios.push_back(std::async(std::launch::async, scenario));
  for (const auto& [settings, reason] :
       {std::pair("options: [--hold]", "JobHeldUser"),
        {"partition: down", "PartitionDown"},
        // Slurm calls this PartitionTimeLimit or PartitionConfig, by which scheduler looked last.
        {"partition: short\ntime: 10", "outside a limit for single jobs (Slurm says: Partition"},
        {"partition: drained\npatience_seconds: 3", "out of service"}})
    scenarios.push_back(std::async(std::launch::async, gives_up_with, settings, reason));
  for (std::future<void>& scenario : scenarios) CHECK_NOTHROW(scenario.get());
}

}  // TEST_SUITE("slurm"*doctest::skip(std::getenv("WARPMARK_TEST_CLUSTER")
