#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "execution/runner/merge_simulation.hpp"
#include "execution/runner/reports.hpp"
#include "execution/runner/runner.hpp"
#include "execution/runner/working_folder.hpp"
#include "gpu/card/lock.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::runner {
namespace {

constexpr const char* kProbe = "warpmark-probe.so";
/// The limits grow for the driver, CUPTI, the replays, and a host that spins while it waits.
constexpr double kAddedSeconds = 8;
constexpr uint64_t kAddedBytes = 2 * kGiB;
constexpr int kOutOfMemory = 2;

class ProbeLog {
 public:
  explicit ProbeLog(const trace::ProbeOrders& orders)
      : file_(memfd_create("warpmark-probe", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    const trace::ProbeLogHead head{orders};
    if (ftruncate(file_.get(), trace::kProbeLogBytes) != 0 ||
        fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0 ||
        pwrite(file_.get(), &head, sizeof head, 0) != sizeof head)
      throw CannotRun(fmt::format("cannot make the probe's log: {}", std::strerror(errno)));
  }

  Descriptor share() const { return Descriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0)); }
  bool overflowed() const { return bytes_at(offsetof(trace::ProbeLogHead, overflowed), 1)[0] != 0; }
  std::string records() const {
    uint64_t used = 0;
    std::memcpy(&used, bytes_at(offsetof(trace::ProbeLogHead, used), sizeof used).data(),
                sizeof used);
    return bytes_at(sizeof(trace::ProbeLogHead),
                    std::min(used, trace::kProbeLogBytes - sizeof(trace::ProbeLogHead)));
  }

 private:
  std::string bytes_at(off_t offset, size_t count) const {
    std::string bytes(count, '\0');
    if (pread(file_.get(), bytes.data(), count, offset) != static_cast<ssize_t>(count))
      throw CannotRun(fmt::format("cannot read the probe's log: {}", std::strerror(errno)));
    return bytes;
  }

  Descriptor file_;
};

trace::ProbeOrders orders_for(const Request& request, const models::Machine& machine) {
  const trace::Settings& settings = request.settings;
  return {.slowdown = settings.slowdown,
          .replay_factor = settings.replay_factor,
          .seed = settings.seed,
          .expected_bytes = settings.expected_bytes,
          .holds_work_back = request.on_card.holds_work_back,
          .link_bandwidth = machine.figures.at("link.pinned").value,
          .dram_bandwidth = machine.figures.at("gpu.dram.sustained").value,
          .times_replays = request.on_card.times_replays,
          .times_sections = request.on_card.times_sections,
          .records_stacks = request.on_card.records_stacks,
          .records_spans = request.on_card.records_spans,
          .keeps_cpu_clocks = settings.adds_host_time};
}

void preload_probe(sandbox::Job& job, const card::Card& card, const fs::path& cupti) {
  if (!fs::exists(helper_directory() / kProbe)) {
    throw CannotRun(
        "warpmark was built without CUPTI, through which a real GPU is watched. Install it with "
        "the toolkit, and run ./dev build.");
  }
  card::admit(job, card);
  const fs::path probe = fs::path("/warpmark/lib") / kProbe;
  job.mounts.push_back({helper_directory() / kProbe, probe});
  job.environment["LD_PRELOAD"] = join({probe, cupti, card.library}, ":");
}

/// The probe reads the same clock.
uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool ran_out_of_time(const evidence::Run& run) {
  return run.outcome.ending == Ending::CpuLimit || run.outcome.ending == Ending::Blocked;
}

/// Only plausible sizes count, since a count that has wrapped around is the program's fault.
bool lacked_memory(const evidence::Run& run, const Request& request) {
  return std::ranges::any_of(run.trace.calls, [&](const trace::Call& call) {
    return call.kind == trace::CallKind::Allocate && call.error == kOutOfMemory &&
           call.bytes <= 2 * request.settings.expected_bytes + kGiB;
  });
}

}  // namespace

evidence::Run Runner::run_once_on_card(Request request, bool alone, std::string& unusable) const {
  request.limits.cpu_seconds +=
      kAddedSeconds + (request.on_card.holds_work_back ? trace::kMostHeldSeconds : 0);
  request.limits.sleep_seconds = request.limits.cpu_seconds;
  request.limits.memory_bytes += kAddedBytes;
  const WorkingFolder folder(submission_, program_, request);
  const ReportFolder reports(request.most_report_bytes);
  const trace::ProbeOrders orders = orders_for(request, *machine_);
  const ProbeLog log(orders);
  sandbox::Job job = program_job(request, folder);
  // By default a kernel is loaded at its first launch, which would count as its time.
  if (orders.times_sections) job.environment["CUDA_MODULE_LOADING"] = "EAGER";
  reports.offer_to(job);
  preload_probe(job, *card_, toolchain_.cupti());
  job.descriptors[trace::kProbeLogDescriptor] = log.share();

  const card::Lock turn(card_->uuid, alone ? card::Lock::Alone : card::Lock::Shared,
                        request.on_card.on_wait);
  std::string busy = alone ? card_->busy_reason() : "";
  const double joules = alone ? card_->joules_used() : 0;
  const uint64_t began = now();
  evidence::Run run{sandbox::run(std::move(job))};
  card::Recording recording = card::read_recording(log.records(), orders, *card_, {began, now()});
  if (joules > 0) recording.measurement.joules = std::max(card_->joules_used() - joules, 0.0);
  if (alone && busy.empty() && card_->other_programs() > 0) busy = card_->busy_reason();
  recording.measurement.busy = busy;

  refuse_failed_start(run.outcome);
  unusable = recording.started
                 ? recording.unusable
                 : "the probe did not start: " + printable(trim(run.outcome.errors), 300);
  run.ending = sandbox::describe(run.outcome, request.limits);
  run.trace = std::move(recording.trace);
  run.measurement = std::move(recording.measurement);
  if (log.overflowed() && request.settings.may_be_long) run.trace.unrecorded_launches = 1;
  if (log.overflowed() && !request.settings.may_be_long)
    run.trace.endless = "it had made millions of calls to CUDA and the clocks, and made more";
  folder.collect(run);
  reports.collect(run);
  return run;
}

void Runner::add_simulation(Request request, evidence::Run& run) const {
  std::string& not_simulated = run.measurement->not_simulated;
  if (!request.on_card.is_simulated_too) {
    not_simulated = "this run is not simulated.";
    return;
  }
  request.interactive = request.keeps_files = false;
  request.settings.slowdown = {};
  if (std::ranges::none_of(run.trace.launches, &trace::Launch::replay_skipped))
    request.settings.replay_factor = 0;
  try {
    const evidence::Run twin = simulate(std::move(request));
    merge_simulation(run.trace, twin.trace, ran_out_of_time(run));
    if (twin.trace.launches.empty() && !run.trace.launches.empty())
      not_simulated = "the program launches no kernel on the virtual GPU.";
    if (twin.trace.out_of_host_memory)
      not_simulated = "this machine has too little memory to simulate the run.";
    if (!ran_out_of_time(run) && (ran_out_of_time(twin) || !twin.trace.endless.empty()))
      not_simulated = "the run is too long to be simulated to its end.";
  } catch (const CannotRun& problem) {
    not_simulated = problem.what();
  }
}

evidence::Run Runner::run_on_card(const Request& request) const {
  std::string unusable;
  evidence::Run run = run_once_on_card(request, request.on_card.measures, unusable);
  const auto was_hindered = [&] { return ran_out_of_time(run) || lacked_memory(run, request); };
  // Another job on the card may have caused the failure, so the run is repeated alone.
  if (!request.on_card.measures && (was_hindered() || !unusable.empty()))
    run = run_once_on_card(request, true, unusable);
  if (!unusable.empty()) throw CannotRun(fmt::format("the program gets no GPU ({}).", unusable));
  if (!request.on_card.measures && was_hindered() && !run.measurement->busy.empty())
    throw CannotRun(
        fmt::format("the program may have failed for want of the GPU: {}.", run.measurement->busy));
  if (!request.on_card.measures && lacked_memory(run, request))
    throw CannotRun(fmt::format("the {} has too little memory for this case.", card_->name));
  add_simulation(request, run);
  return run;
}

}  // namespace warpmark::runner
