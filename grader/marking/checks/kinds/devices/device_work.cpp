#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/incidents.hpp"
#include "marking/checks/kernel_totals.hpp"
#include "marking/checks/timed_work.hpp"

namespace warpmark::checks::device_work_kind {
namespace {

using trace::Call;
using trace::CallKind;
using trace::Counters;

/// Smaller cases are not judged, since the partial sums of a fixed grid can outweigh their data.
constexpr double kLeastData = 256 * 1024;
/// Kernels that touch less than this share of what the reference's do have not done the work.
constexpr double kLeastTouched = 0.25;
constexpr double kSectorBytes = 32;

std::string as_bytes(double bytes) { return models::to_string({bytes, models::kBytes}, 3); }

double copied_bytes(const trace::Trace& trace) {
  uint64_t bytes = 0;
  for (const Call& call : trace.calls) bytes += call.is_transfer() ? call.bytes : 0;
  return static_cast<double>(bytes);
}

trace::SourceLine busiest_copy(const trace::Trace& trace) {
  std::map<trace::SourceLine, uint64_t> lines{{{}, 0}};
  for (const Call& call : trace.calls) {
    if (call.is_transfer() && trace.line_of(call).line > 0)
      lines[trace.line_of(call)] += call.bytes;
  }
  return std::ranges::max_element(lines, {}, [](const auto& line) { return line.second; })->first;
}

/// Counts the bytes written to managed or pinned memory, which the host can read without a copy.
double exposed_bytes(const trace::Trace& trace) {
  const auto size_if_exposed = [&](int index) {
    if (index < 0) return 0.0;
    const trace::Allocation& allocation = trace.allocations[index];
    const bool is_exposed = allocation.kind == trace::MemoryKind::Managed ||
                            allocation.kind == trace::MemoryKind::Pinned;
    return is_exposed ? static_cast<double>(allocation.bytes) : 0;
  };
  double bytes = 0;
  for (const Call& call : trace.calls) {
    if (call.kind == CallKind::DeviceCopy && size_if_exposed(trace.allocation_at(call.target)) > 0)
      bytes += static_cast<double>(call.bytes);
    if (call.profile < 0) continue;
    double room = 0;
    for (const int index : trace.launches[call.launch].writes) room += size_if_exposed(index);
    const uint64_t stored = trace.profiles[call.profile].counters.stores.sectors;
    bytes += std::min(room, static_cast<double>(stored) * kSectorBytes);
  }
  return bytes;
}

double touched_bytes(const KernelTotals& totals) {
  double bytes = 0;
  for (const trace::Profile* profile : totals.profiles) bytes += profile->cold_bytes;
  return bytes;
}

bool may_have_worked(const Trial& trial) {
  const KernelTotals totals(trial.run);
  const auto writes = [](const Counters& counters) {
    return counters.stores.requests + counters.atomics.requests;
  };
  return !has_counters(trial.run) || totals.was_cut_short || totals.sum(writes) > 0;
}

void observe_no_kernel(const Trial& trial, std::vector<Observation>& observations) {
  const KernelTotals totals(trial.run);
  Observation observation{.trial = &trial,
                          .code = "no-kernel",
                          .message = totals.profiles.empty() ? "No kernel has run."
                                                             : "No kernel writes to global memory.",
                          .where = totals.where,
                          .keeps_code = true};
  observation.observed = first_failed_call(trial.run.trace, &observation.where);
  if (!incidents_of(trial.run).empty()) observation.follows_from = {"crashed", "timeout"};
  observations.push_back(observation);
}

void judge_copies(const Trial& trial, double factor, std::vector<Observation>& observations) {
  const trace::Trace& trace = trial.run.trace;
  const double needed = copied_bytes(trial.reference->trace);
  const double copied = copied_bytes(trace);
  const double exposed = exposed_bytes(trace) - exposed_bytes(trial.reference->trace);
  if (copied + std::max(exposed, 0.0) <= factor * needed) return;
  Observation observation{
      .trial = &trial,
      .code = "work-on-host",
      .message = fmt::format("In {}, the data goes through the host.", trial.describe()),
      .where = busiest_copy(trace),
      .expected = fmt::format("at most {} of copies beyond those that the reference needs",
                              as_bytes((factor - 1) * needed)),
      .observed = as_bytes(copied - needed),
      .keeps_code = true};
  if (copied <= factor * needed) {
    observation.kind = Observation::Undecided;
    observation.message = fmt::format(
        "In {}, the data is put into managed or pinned memory. Whether the host works on it there "
        "cannot be seen.",
        trial.describe());
    observation.observed = as_bytes(exposed) + " in such memory";
  }
  observations.push_back(observation);
}

/// A wrong program may skip work too, and is charged for being wrong.
std::vector<std::string> wrong_codes(const Trial& trial) {
  std::vector<std::string> causes = incident_codes();
  causes.insert(causes.end(), {"no-kernel", "wrong-result", "wrong-output"});
  for (const spec::Case& test_case : trial.program.cases)
    causes.push_back(test_case.failures_count_as);
  return causes;
}

void judge_touched(const Trial& trial, std::vector<Observation>& observations) {
  const KernelTotals totals(trial.run);
  const KernelTotals reference(*trial.reference);
  if (totals.was_cut_short || !reference.longest) return;
  const double touched = touched_bytes(totals);
  const double data = reference.longest_profile->cold_bytes;
  if (touched >= kLeastTouched * data) return;
  observations.push_back(
      {.trial = &trial,
       .code = "work-on-host",
       .message = fmt::format("In {}, the kernels leave most of the data alone.", trial.describe()),
       .where = totals.where,
       .expected = fmt::format("kernels that read and write about {}", as_bytes(data)),
       .observed = as_bytes(touched),
       .follows_from = wrong_codes(trial),
       .keeps_code = true,
       .is_symptom = true});
}

ProgramCheck make(const Setup& setup) {
  std::optional<double> copies;
  if (const spec::Node* node = setup.node.find("copies")) {
    copies = spec::Expression(*node).evaluate_as(models::kNumber, setup.assignment.bindings);
    if (*copies < 1) node->fail("below 1 even the best solution fails. Raise it.");
  }
  ProgramCheck check{.codes = {"no-kernel"}, .needs_reference = copies.has_value()};
  if (copies) check.codes.emplace_back("work-on-host");
  check.measures_host = copies.has_value();
  check.judge = [copies, host_work = HostWork(setup)](const std::vector<Trial>& trials,
                                                      std::vector<Observation>& observations) {
    if (std::ranges::none_of(trials, may_have_worked)) {
      for (const Trial& trial : trials) observe_no_kernel(trial, observations);
      return;
    }
    for (const Trial& trial : trials) {
      if (auto moved = copies ? host_work(trial) : std::nullopt) {
        moved->follows_from = wrong_codes(trial);
        observations.push_back(*moved);
      }
      if (!copies || trial.is_timed || !has_counters(trial.run) ||
          copied_bytes(trial.reference->trace) < kLeastData)
        continue;
      judge_copies(trial, *copies, observations);
      judge_touched(trial, observations);
    }
  };
  return check;
}

const Registration kKind(
    {.name = "device-work",
     .description = "Kernels do the work, and not the host.",
     .settings = {{"copies", spec::Shape::Expression,
                   "The program may copy at most this many times the reference's bytes between "
                   "host and device. By default there is no limit.",
                   spec::kSecret},
                  host_time_setting()},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::device_work_kind
