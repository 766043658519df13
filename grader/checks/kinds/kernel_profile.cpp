// The kernels' counters and modelled time stay within limits, some relative to the reference's.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "checks/kinds/kinds.hpp"
#include "support/error.hpp"

namespace warpmark::checks {
namespace {

using trace::Counters;

/// A run's work. A launch that repeats another, as a warm-up or a timing loop does, counts once.
struct Totals {
  Totals(const runner::Run& run, const std::string& kernel) {
    std::set<int> counted;
    for (const trace::Call& call : run.trace.calls) {
      if (call.profile < 0 || !counted.insert(call.launch).second) continue;
      const trace::Launch& launch = run.trace.launches[call.launch];
      if (!kernel.empty() && launch.kernel != kernel) continue;
      const trace::Profile& profile = run.trace.profiles[call.profile];
      was_cut_short |= std::ranges::any_of(launch.faults, &trace::Fault::fatal);
      if (profiles.empty() || profile.seconds > longest) where = launch.where;
      longest = std::max(longest, profile.seconds);
      seconds += profile.seconds;
      profiles.push_back(&profile);
    }
  }

  template <class Count>
  double sum(Count count) const {
    uint64_t total = 0;
    for (const trace::Profile* profile : profiles) total += std::invoke(count, profile->counters);
    return static_cast<double>(total);
  }

  /// The student's line with the most of it, or else the kernel's.
  template <class Count>
  trace::SourceLine worst_line(Count count) const {
    std::map<trace::SourceLine, uint64_t> lines{{where, 0}};
    for (const trace::Profile* profile : profiles) {
      for (const trace::LineProfile& line : profile->lines) {
        if (line.where.line > 0) lines[line.where] += std::invoke(count, line.counters);
      }
    }
    return std::ranges::max_element(lines, {}, [](const auto& line) { return line.second; })->first;
  }

  std::vector<const trace::Profile*> profiles;
  trace::SourceLine where;
  double seconds = 0;
  double longest = 0;
  bool was_cut_short = false;
};

class KernelProfile {
 public:
  explicit KernelProfile(const Setup& setup)
      : kernel_(setup.node.text_or("kernel", "")),
        case_(setup.case_name()),
        sectors_(limit(setup.node, "sectors", "uncoalesced", 1)),
        conflicts_(limit(setup.node, "bank_conflicts", "bank-conflicts", 0)),
        traffic_(limit(setup.node, "traffic", "excess-traffic", 1)),
        time_(limit(setup.node, "time", "too-slow", 1)) {
    if (codes.size() == 1)
      setup.node.fail("this check sets no limit. Give sectors, bank_conflicts, traffic or time.");
  }

  bool needs_reference() const { return traffic_ || time_; }

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    for (const Trial& trial : trials) {
      if (trial.is_timed || (!case_.empty() && trial.test_case.name != case_)) continue;
      if (const auto& measured = trial.run.measurement;
          measured && !measured->not_simulated.empty()) {
        observe_no_counters(trial, observations);
        continue;
      }
      const Totals totals(trial.run, kernel_);
      if (totals.profiles.empty()) {
        observations.push_back({.trial = &trial,
                                .code = "no-kernel",
                                .message = fmt::format("The program launched no kernel{}.",
                                                       kernel_.empty() ? "" : " named " + kernel_),
                                .follows_from = {"crashed", "timeout"}});
      } else if (!totals.was_cut_short) {
        judge_patterns(trial, totals, observations);
        if (needs_reference()) compare(trial, totals, observations);
      }
    }
  }

  std::vector<std::string> codes{"no-kernel"};

 private:
  std::optional<double> limit(const spec::Node& node, const char* key, const char* code,
                              double least) {
    if (!node.find(key)) return std::nullopt;
    if (node[key].number() < least)
      node[key].fail("this is a factor, and below 1 even the best solution fails. Raise it.");
    codes.emplace_back(code);
    return node[key].number();
  }

  void observe_no_counters(const Trial& trial, std::vector<Observation>& observations) const {
    for (const std::string& code : codes) {
      if (code == "no-kernel") continue;
      observations.push_back(
          {.trial = &trial,
           .code = code,
           .message =
               fmt::format("Not run: the check for {} needs the virtual GPU's counters, and {}",
                           code, trial.run.measurement->not_simulated),
           .kind = Observation::NotRun,
           .follows_from = {"crashed", "timeout"}});
    }
  }

  void judge_patterns(const Trial& trial, const Totals& totals,
                      std::vector<Observation>& observations) const {
    const double sectors = totals.sum(&Counters::sectors);
    const double ideal = totals.sum(&Counters::ideal_sectors);
    if (sectors_ && sectors > *sectors_ * ideal) {
      observations.push_back(
          {&trial, "uncoalesced",
           "Warps touch more sectors of global memory than their bytes need.",
           totals.worst_line(
               [](const Counters& line) { return line.sectors() - line.ideal_sectors(); }),
           fmt::format("at most {:g} times the ideal {:.0f} sectors", *sectors_, ideal),
           fmt::format("{:.0f} sectors, {:.3g} times the ideal", sectors, sectors / ideal)});
    }
    const double conflicts = totals.sum(&Counters::bank_conflicts);
    const double requests = totals.sum(&Counters::shared_requests);
    if (conflicts_ && conflicts > *conflicts_ * requests) {
      observations.push_back(
          {&trial, "bank-conflicts",
           "Threads of a warp use different words of one bank of shared memory.",
           totals.worst_line(&Counters::bank_conflicts),
           fmt::format("at most {:g} extra passes an access", *conflicts_),
           fmt::format("{:.3g} an access, {:.0f} in all", conflicts / requests, conflicts)});
    }
  }

  void compare(const Trial& trial, const Totals& totals,
               std::vector<Observation>& observations) const {
    const Totals reference(*trial.reference, kernel_);
    if (reference.profiles.empty() || reference.was_cut_short)
      throw CannotRun(
          fmt::format("the reference solution completes no such kernel in the case '{}'.",
                      trial.test_case.name));
    const double sectors = totals.sum(&Counters::sectors);
    const double expected = reference.sum(&Counters::sectors);
    if (traffic_ && sectors > *traffic_ * expected) {
      observations.push_back(
          {&trial,
           "excess-traffic",
           "The kernels access global memory more than they need to.",
           totals.worst_line(&Counters::sectors),
           fmt::format("at most {:g} times the reference's {:.0f} sectors", *traffic_, expected),
           fmt::format("{:.0f} sectors", sectors),
           Observation::Fault,
           {"uncoalesced"}});
    }
    if (time_ && totals.seconds > *time_ * reference.seconds) {
      observations.push_back({&trial,
                              "too-slow",
                              "The kernels take longer than they should, in simulated time.",
                              totals.where,
                              fmt::format("at most {:g} times the reference's {:.3g} µs", *time_,
                                          reference.seconds * 1e6),
                              fmt::format("{:.3g} µs", totals.seconds * 1e6),
                              Observation::Fault,
                              {"uncoalesced", "bank-conflicts", "excess-traffic"}});
    }
  }

  std::string kernel_;
  std::string case_;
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
     .description = "Upper limits on the counters and the modelled time of kernels.",
     .settings = {{"kernel", Shape::Text, "Only this kernel."},
                  {"case", Shape::Text, "Only this case."},
                  {"sectors", Shape::Number, "A factor on the ideal number of sectors."},
                  {"bank_conflicts", Shape::Number, "Extra passes an access."},
                  {"traffic", Shape::Number, "A factor on the reference's sectors.", spec::kSecret},
                  {"time", Shape::Number, "A factor on the reference's modelled time.",
                   spec::kSecret}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks
