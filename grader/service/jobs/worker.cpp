#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "course/grading/hashes.hpp"
#include "course/intake/class_list.hpp"
#include "execution/cache/kept_builds.hpp"
#include "marking/benchmark/sweep/sweep.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/single_run.hpp"
#include "marking/report/student_view.hpp"
#include "marking/report/svg.hpp"
#include "marking/result/stored.hpp"
#include "marking/spec/machine_file.hpp"
#include "sandbox/confinement.hpp"
#include "service/jobs/caches.hpp"
#include "service/jobs/reports.hpp"
#include "service/term/limits.hpp"
#include "service/term/queue.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::jobs {
namespace {

using result::Status;
using term::Job;

constexpr int kBackgroundNiceness = 10;
constexpr uint64_t kWarpInstructionsOfALaunch = 4'000'000'000;
constexpr double kCpuSecondsOfARun = 60;

/// While it lives, whatever the program prints goes to the job's output file.
class CapturedOutput {
 public:
  explicit CapturedOutput(const fs::path& file) : log_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3)) {
    const Descriptor output(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0660));
    dup2(output.get(), STDOUT_FILENO);
    dup2(output.get(), STDERR_FILENO);
  }
  ~CapturedOutput() { dup2(log_.get(), STDERR_FILENO); }
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;

 private:
  Descriptor log_;
};

class Worker {
 public:
  Worker(fs::path folder, Order order, const fs::path& scratch)
      : folder_(std::move(folder)),
        order_(std::move(order)),
        settings_(nlohmann::json::parse(order_.settings)) {
    if (order_.kind != Job::Release)
      hand_in_ = intake::open_hand_in(folder_ / kArchiveFile, scratch);
  }

  Outcome work() {
    if (order_.kind == Job::Unpack) return unpack();
    const spec::Assignment assignment =
        spec::load_assignment(order_.spec, spec::Draw(order_.student, order_.variant_seed));
    const auto has_other_spec = [&] {
      return grading::spec_hash(assignment, order_.spec) != order_.spec_hash;
    };
    if (has_other_spec()) return {.has_other_spec = true};
    if (order_.kind == Job::Mark) {
      mark(assignment);
      outcome_.has_other_spec = has_other_spec();
      return outcome_;
    }
    const spec::Assignment release = release_of(assignment, order_, progress());
    try {
      if (order_.kind == Job::Check) outcome_.report = report_of(self_check(release));
      if (order_.kind == Job::Run) run(release);
      if (order_.kind == Job::Sweep) sweep(release);
    } catch (const UsageError& error) {
      outcome_.report =
          report_of("not run", Status::NotRun,
                    {replace_all(error.what(), hand_in_.folder.string(), "your work")});
    }
    return outcome_;
  }

 private:
  StepListener progress() const {
    return [this](const std::string& step) { write_whole(folder_ / kStepFile, step); };
  }

  pipeline::Options options_for(const spec::Assignment& assignment) const {
    const std::string part = settings_.value("part", "");
    return {.parts = part.empty() ? order_.parts : std::vector{part},
            .quick = true,
            .assignment_argument = assignment.name,
            .progress = progress()};
  }

  Outcome unpack() {
    uint64_t bytes = 0;
    for (const fs::path& file : regular_files(hand_in_.folder))
      bytes += fs::file_size(hand_in_.folder / file);
    if (bytes > term::kMostUploadBytes)
      hand_in_.doubts.push_back(
          fmt::format("It holds more than {} MiB. Leave out built programs and large files.",
                      term::kMostUploadBytes / kMiB));
    if (!hand_in_.doubts.empty())
      return {.report = report_of("nothing was added", Status::Failed, hand_in_.doubts)};
    for (const fs::path& file : regular_files(hand_in_.folder))
      outcome_.files[file] = read_file(hand_in_.folder / file);
    outcome_.report = report_of(counted(outcome_.files.size(), "file") + " added", Status::Passed,
                                hand_in_.notes);
    return outcome_;
  }

  result::Result self_check(const spec::Assignment& release) {
    KeptEvidence evidence(order_, "checks");
    pipeline::Options options = options_for(release);
    options.evidence = evidence.get();
    result::Result result =
        pipeline::mark(release, submission::open_folder(hand_in_.folder), options);
    evidence.save();
    for (const std::string& doubt : hand_in_.doubts)
      result.parts.front().reviews.push_back({"unclear-files", doubt});
    for (const std::string& note : hand_in_.notes)
      result.parts.front().notes.push_back({"files", note});
    for (const result::Part& part : result.parts) log_faults(part.not_run);
    result = report::for_student(std::move(result));
    outcome_.self_check = result::to_stored(result);
    return result;
  }

  /// A student is not told what is wrong with the machine, so the operator has to be.
  static void log_faults(const std::vector<result::Finding>& not_run) {
    for (const result::Finding& finding : not_run) {
      if (finding.for_student.hides_message) std::cerr << "warpmark: " << finding.message << '\n';
    }
  }

  /// The folder is named by the archive's hash, so one that is there has the same files or is
  /// damaged.
  void keep_work() {
    const fs::path place = order_.work_folder;
    outcome_.submission_hash = grading::submission_hash(hand_in_.folder);
    if (!fs::exists(place) || grading::submission_hash(place) != outcome_.submission_hash) {
      const fs::path draft = folder_ / "work";
      fs::copy(hand_in_.folder, draft, fs::copy_options::recursive);
      const Descriptor lock = wait_for_lock(place.parent_path() / "lock");
      if (fs::exists(place) && grading::submission_hash(place) != outcome_.submission_hash)
        fs::remove_all(place);
      if (!fs::exists(place)) fs::rename(draft, place);
    }
    hand_in_.folder = place;
    outcome_.doubts = hand_in_.doubts;
    outcome_.notes = hand_in_.notes;
  }

  void mark(const spec::Assignment& assignment) {
    keep_work();
    KeptEvidence evidence(order_, "marking");
    std::optional<Descriptor> large_case;
    pipeline::Options options{order_.parts, order_.quick,  order_.seed,   order_.spec,
                              progress(),   order_.device, evidence.get()};
    options.scaling = order_.scaling;
    // Cases that need gigabytes run one at a time on each machine.
    options.wait_for_memory = [&](uint64_t) {
      if (!large_case)
        large_case = wait_for_lock(fs::path(order_.shared_cache).parent_path() /
                                   fmt::format("large-{:x}.lock", gethostid()));
    };
    outcome_.result = result::to_stored(
        pipeline::mark(assignment, submission::open_folder(hand_in_.folder), options));
    large_case.reset();
    evidence.save();
    if (!order_.wants_self_check) return;
    try {
      self_check(release_of(assignment, order_, progress()));
    } catch (const std::exception& error) {
      std::cerr << "warpmark: " << assignment.name << " has no self-check: " << error.what()
                << '\n';
    }
  }

  void run(const spec::Assignment& release) {
    pipeline::RunOptions options{
        .arguments = settings_.value("arguments", std::vector<std::string>()),
        .budget = kWarpInstructionsOfALaunch,
        .cpu_seconds = kCpuSecondsOfARun,
        .progress = progress(),
        .device = order_.device,
        .case_name = settings_.value("case", ""),
        .memory_bytes = 4 * kGiB,
        .disk_bytes = 256 * kMiB,
        .output_bytes = 4 * kMiB};
    const fs::path file = settings_.value("file", "");
    const submission::Submission work = submission::open_folder(hand_in_.folder);
    const auto named = work.find({file.filename()});
    if (!file.empty() && !named)
      throw UsageError(fmt::format("There is no {}. Choose another file.", file.string()));
    const auto run_file = [&] {
      const fs::path chosen = std::ranges::count(work.files, file) > 0 ? file : *named;
      const models::Machine machine =
          release.machines.empty() || !release.machines.front().figures.contains("gpu.architecture")
              ? spec::load_machine(spec::find_machine("a40", {}))
              : release.machines.front();
      submission::Submission whole = work;
      whole.only_source = chosen;
      return pipeline::run_once(whole, machine, options);
    };
    const result::RunResult result = [&] {
      const CapturedOutput captured(folder_ / kOutputFile);
      return file.empty() ? pipeline::run_part(release, settings_.value("part", ""), work, options)
                          : run_file();
    }();
    log_faults(result.not_run);
    outcome_.report = report_of(report::for_student(result));
  }

  void sweep(const spec::Assignment& release) {
    pipeline::Options options = options_for(release);
    options.device = order_.device;
    options.quick = false;
    const benchmark::Sweep swept =
        benchmark::sweep(release, submission::open_folder(hand_in_.folder), options, true);
    std::vector<result::Chart> charts;
    std::vector<std::string> remarks;
    for (const benchmark::SweptTable& table : swept.tables) {
      const std::string plot = fs::path(table.file).replace_extension(".svg");
      outcome_.files[table.file] = table.csv;
      outcome_.files[plot] = report::to_svg(charts.emplace_back(table.chart));
      remarks.push_back(fmt::format("{} and {} are now part of your work.", table.file, plot));
    }
    std::ranges::copy(swept.remarks, std::back_inserter(remarks));
    outcome_.report = report_of(swept.findings.empty() ? counted(charts.size(), "plot")
                                                       : counted(swept.findings.size(), "finding"),
                                swept.findings.empty() ? Status::Passed : Status::Failed, remarks,
                                swept.findings, charts);
  }

  const fs::path folder_;
  const Order order_;
  const nlohmann::json settings_;
  intake::HandIn hand_in_;
  Outcome outcome_;
};

}  // namespace

void work_on(const fs::path& folder) {
  const bool is_on_cluster = std::getenv("SLURM_JOB_ID") != nullptr;
  // After a server was killed, its jobs end too, and remove their scratch files on the way.
  if (!is_on_cluster) prctl(PR_SET_PDEATHSIG, SIGTERM);
  const auto order = from_cbor(read_file(folder / kOrderFile)).get<Order>();
  if (order.is_background) setpriority(PRIO_PROCESS, 0, kBackgroundNiceness);
  sandbox::hide_from_all_jobs(order.course_folder);
  cache::keep_builds_in(fs::path(order.own_cache) / "builds");
  Outcome outcome;
  try {
    write_whole(folder / kStepFile, "");
    // The server has looked only at its own machine.
    if (is_on_cluster && sandbox::level_in_force() == sandbox::Level::None)
      throw CannotRun(
          fmt::format("nothing on its machine can confine students' programs ({}). See `warpmark "
                      "doctor` there.",
                      sandbox::why_no_stronger()));
    const ScratchDirectory scratch;
    outcome = Worker(folder, order, scratch.path()).work();
  } catch (const std::exception& error) {
    outcome.error = error.what();
  }
  // An interrupt may also have reached the student's program, and looked like its crash.
  stop_if_interrupted();
  if (held_interrupt() == 0) write_whole(folder / kOutcomeFile, to_cbor(outcome));
}

}  // namespace warpmark::jobs
