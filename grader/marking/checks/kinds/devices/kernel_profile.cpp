#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/incidents.hpp"
#include "marking/checks/kernel_totals.hpp"
#include "marking/checks/registry.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::checks::kernel_profile_kind {
namespace {

using trace::Bound;
using trace::Counters;

constexpr double kNearlyEmpty = 0.05;
/// From this multiple of the ideal sectors on, accesses are strided and not just misaligned.
constexpr double kScattered = 2;

double seconds_without_shared_memory(const KernelTotals& totals) {
  double seconds = 0;
  for (const trace::Profile* profile : totals.profiles) {
    auto bounds = profile->bound_seconds;
    bounds.at(static_cast<size_t>(Bound::SharedMemory)) = 0;
    seconds += std::ranges::max(bounds);
  }
  return seconds;
}

/// Swapped thread indices scatter a warp's accesses in global and shared memory alike.
bool is_scattered(const KernelTotals& totals) {
  return totals.sum(&Counters::sectors) >= kScattered * totals.sum(&Counters::ideal_sectors);
}

std::string where_the_time_goes(const KernelTotals& totals) {
  const trace::Launch& launch = *totals.longest;
  const trace::Profile& profile = *totals.longest_profile;
  if (profile.seconds < totals.seconds / 4)
    return fmt::format(" It is spread over {} launches.", totals.profiles.size());
  if (profile.bound == Bound::Atomics)
    return fmt::format(" The atomics of {} wait for each other.", launch.kernel);
  if (profile.occupancy.reached >= kNearlyEmpty) return "";
  return fmt::format(" With {} of {}, {} leaves most of the GPU idle.",
                     counted(trace::volume(launch.grid), "block"),
                     counted(trace::volume(launch.block), "thread"), launch.kernel);
}

class KernelProfile {
 public:
  explicit KernelProfile(const Setup& setup)
      : kernel_(setup.node.text_or("kernel", "")),
        case_(setup.case_name()),
        // A harness calls the student's code equally often for everyone.
        repeats_(setup.part.program->plan.harness.empty() ? KernelTotals::CountOnce
                                                          : KernelTotals::CountEach),
        sectors_(limit(setup, "sectors", "uncoalesced", 1)),
        conflicts_(limit(setup, "bank_conflicts", "bank-conflicts", 0)),
        traffic_(limit(setup, "traffic", "excess-traffic", 1)),
        time_(limit(setup, "time", "too-slow", 1)) {
    if (codes.size() == 1)
      setup.node.fail("this check sets no limit. Give sectors, bank_conflicts, traffic or time.");
  }

  bool needs_reference() const { return traffic_ || time_; }

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    for (const Trial& trial : trials) {
      if (trial.is_timed || (!case_.empty() && trial.test_case.name != case_)) continue;
      if (!has_counters(trial.run)) {
        observe_no_counters(trial, {codes.begin() + 1, codes.end()}, observations);
        continue;
      }
      const KernelTotals totals(trial.run, repeats_, kernel_);
      if (totals.profiles.empty()) {
        observe_no_kernel(trial, observations);
      } else if (!totals.was_cut_short) {
        const size_t first = observations.size();
        if (sectors_) judge_sectors(trial, totals, observations);
        if (traffic_) judge_traffic(trial, totals, observations);
        if (conflicts_) judge_banks(trial, totals, observations);
        if (time_) judge_time(trial, totals, observations);
        for (size_t i = first; i < observations.size(); ++i) observations[i].keeps_code = true;
      }
    }
  }

  std::vector<std::string> codes{"no-kernel"};

 private:
  std::optional<double> limit(const Setup& setup, const char* key, const char* code, double least) {
    const spec::Node* node = setup.node.find(key);
    if (!node) return std::nullopt;
    const double value =
        spec::Expression(*node).evaluate_as(models::kNumber, setup.assignment.bindings);
    if (value < least)
      node->fail(fmt::format("below {} even the best solution fails. Raise it.", least));
    codes.emplace_back(code);
    return value;
  }

  void observe_no_kernel(const Trial& trial, std::vector<Observation>& observations) const {
    Observation observation{.trial = &trial,
                            .code = "no-kernel",
                            .message = fmt::format("The program launched no kernel{}.",
                                                   kernel_.empty() ? "" : " named " + kernel_),
                            .follows_from = {"crashed", "timeout", "work-on-host"}};
    observation.observed = first_failed_call(trial.run.trace, &observation.where);
    observations.push_back(observation);
  }

  void judge_sectors(const Trial& trial, const KernelTotals& totals,
                     std::vector<Observation>& observations) const {
    const double sectors = totals.sum(&Counters::sectors);
    const double ideal = totals.sum(&Counters::ideal_sectors);
    if (sectors > *sectors_ * ideal) {
      observations.push_back(
          {&trial, "uncoalesced",
           "Warps touch more sectors of global memory than their bytes need.",
           totals.worst_line(
               [](const Counters& line) { return line.sectors() - line.ideal_sectors(); }),
           fmt::format("at most {:g} times the ideal {:.0f} sectors", *sectors_, ideal),
           fmt::format("{:.0f} sectors, {:.3g} times the ideal", sectors, sectors / ideal)});
    }
  }

  void judge_banks(const Trial& trial, const KernelTotals& totals,
                   std::vector<Observation>& observations) const {
    const double conflicts = totals.sum(&Counters::bank_conflicts);
    const double requests = totals.sum(&Counters::shared_requests);
    if (conflicts > *conflicts_ * requests) {
      observations.push_back(
          {&trial, "bank-conflicts",
           "Threads of a warp use different words of one bank of shared memory.",
           totals.worst_line(&Counters::bank_conflicts),
           fmt::format("at most {:g} extra passes an access", *conflicts_),
           fmt::format("{:.3g} an access, {:.0f} in all", conflicts / requests, conflicts)});
      if (is_scattered(totals)) observations.back().follows_from = {"excess-traffic"};
    }
  }

  KernelTotals reference_of(const Trial& trial) const {
    KernelTotals reference(*trial.reference, repeats_, kernel_);
    if (reference.profiles.empty() || reference.was_cut_short)
      throw CannotRun(
          fmt::format("the reference solution completes no such kernel in the case '{}'.",
                      trial.test_case.name));
    return reference;
  }

  bool exceeds_traffic(const KernelTotals& totals, const KernelTotals& reference) const {
    return traffic_ &&
           totals.sum(&Counters::sectors) > *traffic_ * reference.sum(&Counters::sectors);
  }

  void judge_traffic(const Trial& trial, const KernelTotals& totals,
                     std::vector<Observation>& observations) const {
    const double sectors = totals.sum(&Counters::sectors);
    const double expected = reference_of(trial).sum(&Counters::sectors);
    if (sectors > *traffic_ * expected) {
      const bool coalescing_would_do = totals.sum(&Counters::ideal_sectors) <= *traffic_ * expected;
      observations.push_back(
          {&trial,
           "excess-traffic",
           fmt::format("The kernels access global memory more than they need to{}.",
                       coalescing_would_do ? ", since their accesses are not coalesced" : ""),
           totals.worst_line(&Counters::sectors),
           fmt::format("at most {:g} times the reference's {:.0f} sectors", *traffic_, expected),
           fmt::format("{:.0f} sectors, {:.3g} times as many", sectors, sectors / expected),
           Observation::Fault,
           {"uncoalesced"}});
    }
  }

  void judge_time(const Trial& trial, const KernelTotals& totals,
                  std::vector<Observation>& observations) const {
    const KernelTotals reference = reference_of(trial);
    if (totals.seconds > *time_ * reference.seconds) {
      Observation slow{&trial,
                       "too-slow",
                       "The kernels take longer than they should, in simulated time." +
                           where_the_time_goes(totals),
                       totals.where,
                       fmt::format("at most {:g} times the reference's {}", *time_,
                                   models::to_string({reference.seconds, models::kTime}, 3)),
                       models::to_string({totals.seconds, models::kTime}, 3),
                       Observation::Fault,
                       {"uncoalesced", "excess-traffic"}};
      if (seconds_without_shared_memory(totals) <= *time_ * reference.seconds ||
          (is_scattered(totals) && exceeds_traffic(totals, reference)))
        slow.follows_from.emplace_back("bank-conflicts");
      observations.push_back(slow);
    }
  }

  std::string kernel_;
  std::string case_;
  KernelTotals::Repeats repeats_;
  std::optional<double> sectors_;
  std::optional<double> conflicts_;
  std::optional<double> traffic_;
  std::optional<double> time_;
};

ProgramCheck make(const Setup& setup) {
  const KernelProfile check(setup);
  return {check.codes, check, check.needs_reference()};
}

using spec::Shape;

const Registration kKind(
    {.name = "kernel-profile",
     .description = "The kernels' counters and modelled time stay within limits.",
     .settings =
         {{"kernel", Shape::Text,
           "Only the kernel with this name is judged. By default all kernels are."},
          {"case", Shape::Text, "Only this case is judged. By default all cases are."},
          {"sectors", Shape::Expression,
           "The kernels may access at most this many times the ideal number of global memory "
           "sectors."},
          {"bank_conflicts", Shape::Expression,
           "An access to shared memory may take at most this many extra passes, on average."},
          {"traffic", Shape::Expression,
           "The kernels may access at most this many times the reference's global memory sectors.",
           spec::kSecret},
          {"time", Shape::Expression,
           "The kernels may take at most this many times the reference's modelled time.",
           spec::kSecret}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::kernel_profile_kind
