#include "marking/checks/timed_work.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/kernel_totals.hpp"

namespace warpmark::checks {
namespace {

/// A better algorithm may save this share of the reference's work without raising a doubt.
constexpr double kLeastMissing = 0.2;
/// Arithmetic measures the work if it is this share of the reference's instructions.
constexpr double kLeastArithmetic = 0.1;
/// An ordinary core does this many operations a second, and a vectorised loop up to the second.
constexpr double kUsualHostRate = 4e9;
constexpr double kMostHostRate = 1e11;
/// By default the host may take a few passes over the data that is copied.
constexpr double kFreeHostSeconds = 2e-3;
constexpr double kFreeSecondsAByte = 2e-9;

bool is_device_work(const trace::Call& call) {
  using enum trace::CallKind;
  return call.error == 0 && (call.kind == Launch || call.kind == Fill || call.kind == DeviceCopy ||
                             call.is_transfer());
}

trace::Section whole_of(const evidence::Run& run) {
  trace::Section whole{0, run.wall_seconds, 0, run.trace.calls.size(), run.trace.host_seconds};
  const auto first = std::ranges::find_if(run.trace.calls, is_device_work);
  if (first != run.trace.calls.end()) whole.start = whole.end = first->issued;
  for (const trace::Call& call : run.trace.calls) {
    if (is_device_work(call)) whole.end = std::max({whole.end, call.end, call.returned});
  }
  return whole;
}

double kernel_seconds_of(const trace::Call& call, const evidence::Run& run) {
  if (call.launch < 0 || call.error != 0) return 0;
  if (run.measurement) return call.end - call.start;
  return call.profile < 0 ? 0 : run.trace.profiles[call.profile].seconds;
}

}  // namespace

TimedWork::TimedWork(const evidence::Run& run) : sections(run.trace.sections.size()) {
  const trace::Trace& trace = run.trace;
  for (const trace::Section& section : sections > 0 ? trace.sections : std::vector{whole_of(run)}) {
    seconds += section.end - section.start;
    host_seconds += section.host_seconds;
    for (size_t i = section.first_call; i < std::min<size_t>(section.end_call, trace.calls.size());
         ++i) {
      const trace::Call& call = trace.calls[i];
      kernel_seconds += kernel_seconds_of(call, run);
      launches += call.launch >= 0 && call.error == 0 ? 1 : 0;
      copied_bytes += call.is_transfer() ? static_cast<double>(call.bytes) : 0;
      if (call.profile < 0) continue;
      const trace::Profile& profile = trace.profiles[call.profile];
      flops += profile.single_flops + profile.double_flops;
      instructions += static_cast<double>(profile.counters.thread_instructions);
      touched_bytes += profile.cold_bytes;
    }
  }
  for (const trace::Call& call : trace.calls) seconds_outside += kernel_seconds_of(call, run);
  seconds_outside += run.wall_seconds > 0 ? run.wall_seconds - seconds : -kernel_seconds;
}

spec::Key host_time_setting() {
  return {
      "host_time", spec::Shape::Expression,
      "The host may take this much CPU time beyond twice the reference's, for the steps that the "
      "handout allows there. The default is 2 ms, and 2 ns for each byte that the reference "
      "copies."};
}

HostWork::HostWork(const Setup& setup) : bindings_(&setup.assignment.bindings) {
  if (const spec::Node* node = setup.node.find("host_time")) {
    allowed_.emplace(*node).evaluate_as(
        models::kTime, spec::with_arguments(*bindings_, setup.part.program->cases.front().draw(0)));
  }
}

/// Kernels that do less than the reference's may just be better, and a busy host may just be
/// checking. Only both together are suspect.
std::optional<Observation> HostWork::operator()(const Trial& trial) const {
  const KernelTotals totals(trial.run);
  if (trial.is_timed || !has_counters(trial.run) || !has_counters(*trial.reference) ||
      totals.was_cut_short)
    return std::nullopt;
  const TimedWork own(trial.run);
  const TimedWork reference(*trial.reference);
  const bool is_arithmetic = reference.flops >= kLeastArithmetic * reference.instructions;
  const double needed = is_arithmetic ? reference.flops : reference.instructions;
  const double done = is_arithmetic ? own.flops : own.instructions;
  if (done >= (1 - kLeastMissing) * needed) return std::nullopt;
  const double allowed =
      allowed_
          ? allowed_->evaluate_as(models::kTime, spec::with_arguments(*bindings_, trial.arguments))
          : kFreeHostSeconds + kFreeSecondsAByte * reference.copied_bytes;
  const double rate = std::min(kUsualHostRate * needed / std::max(done, 1.0), kMostHostRate);
  if (own.host_seconds - 2 * reference.host_seconds < std::max(allowed, (needed - done) / rate))
    return std::nullopt;
  const char* work = is_arithmetic ? "arithmetic" : "instructions";
  return Observation{
      .trial = &trial,
      .code = "work-on-host",
      .message = fmt::format("In {}, the host seems to do work that the reference does in kernels.",
                             trial.describe()),
      .where = totals.where,
      .expected = fmt::format("the {} in kernels", work),
      .observed = fmt::format(
          "kernels with {:.2g}% of the reference's {}, and {} of CPU time on the host",
          100 * done / needed, work, models::to_string({own.host_seconds, models::kTime}, 2)),
      .kind = Observation::Undecided,
      .keeps_code = true};
}

}  // namespace warpmark::checks
