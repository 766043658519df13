#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "marking/benchmark/trial.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark::performance_kind {
namespace {

using models::median;

constexpr const char* kCode = "too-slow";
constexpr size_t kLeastRounds = 3;
constexpr size_t kMostRounds = 7;

/// A wrong program is not timed, so each of these has to cost at least as much as being slow.
const std::vector<std::string> kCorrectnessCodes{
    "crashed",           "missing-transfer", "no-grid-stride",  "no-kernel",
    "repetitions-wrong", "timeout",          "wrong-precision", "wrong-result"};

struct Speed {
  enum State { Timed, Unknown, Wrong };
  State state = Unknown;
  /// The time is for one repetition, or for one copy of the array.
  double seconds = 0;
};

Speed speed_of_kernel(const Reading& reading) {
  const auto& replays = reading.run.measurement->replays;
  Speed speed{Speed::Timed};
  for (const int number : reading.round) {
    // With two buffers, each repetition is a launch on one of them.
    if (reading.trace.launches[number].effect.target != reading.main->effect.target) continue;
    if (!replays.contains(number) || replays.at(number).seconds.empty()) return {};
    if (!replays.at(number).is_right) return {Speed::Wrong};
    speed.seconds += median(replays.at(number).seconds);
  }
  return speed;
}

Speed speed_of(const Reading& reading, Section section) {
  if (!reading.is_whole() || reading.calls[section].empty()) return {};
  if (section == kCompute) return speed_of_kernel(reading);
  double seconds = 0;
  double bytes = 0;
  for (const size_t index : reading.calls[section]) {
    const trace::Call& call = reading.trace.calls[index];
    if (call.end <= call.start) return {};
    seconds += call.end - call.start;
    bytes += static_cast<double>(call.bytes);
  }
  return {Speed::Timed, seconds * static_cast<double>(reading.array_bytes()) / bytes};
}

struct Rounds {
  const Trial* last = nullptr;
  /// Each ratio is the student's time over the reference's. `agreeing` has those near the median.
  std::vector<double> ratios;
  std::vector<double> agreeing;
  std::vector<double> seconds;
  Speed::State state = Speed::Timed;
  std::string busy;

  bool is_stable() const {
    return agreeing.size() >= std::max(kLeastRounds, ratios.size() / 2 + 1);
  }
};

class Performance {
 public:
  explicit Performance(const checks::Setup& setup) : case_(setup.case_name()) {
    const spec::Node& node = setup.node;
    const auto number = [&](const char* key) {
      return spec::Expression(node[key]).evaluate_as(models::kNumber, setup.assignment.bindings);
    };
    if (case_.empty()) node.fail("this check needs the `case` that is to be timed. Name one.");
    if ((node.find("time") != nullptr) == (node.find("bandwidth") != nullptr))
      node.fail(
          "give either `time`, such as 1.1, or `bandwidth`, such as 90 %; both are relative to the "
          "reference's.");
    by_bandwidth_ = node.find("bandwidth") != nullptr;
    most_ratio_ = by_bandwidth_ ? 1 / number("bandwidth") : number("time");
    if (!(most_ratio_ >= 1 && std::isfinite(most_ratio_)))
      node.fail("with this limit the reference solution itself fails. Loosen it.");
    if (node.find("noise")) noise_ = number("noise");
    if (!(noise_ > 0 && noise_ < 1)) node["noise"].fail("write a share, such as 3 %.");
    const std::vector<std::string> sections{"upload", "compute", "download"};
    const std::string section = node.text_or("section", "compute");
    const auto found = std::ranges::find(sections, section);
    if (found == sections.end())
      node["section"].fail(
          fmt::format("there is no section '{}'.{}", section, suggest(section, sections)));
    section_ = static_cast<Section>(found - sections.begin());
    require_correctness_first(setup);
  }

  bool wants_another_round(const std::vector<Trial>& trials) const {
    const Rounds rounds = rounds_of(trials);
    return rounds.state == Speed::Timed && rounds.busy.empty() && !rounds.is_stable() &&
           rounds.ratios.size() < kMostRounds;
  }

  void judge(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    const auto usual =
        std::ranges::find(trials, case_, [](const Trial& trial) { return trial.test_case.name; });
    if (usual == trials.end()) return;
    const Rounds rounds = rounds_of(trials);
    const Trial& last = rounds.last ? *rounds.last : *usual;
    Observation observation{.trial = &last,
                            .code = kCode,
                            .kind = Observation::Undecided,
                            .follows_from = kCorrectnessCodes};
    observation.follows_from.push_back(usual->test_case.failures_count_as);
    const Reading& reading = last.reading();
    if (!reading.calls[section_].empty())
      observation.where =
          section_ == kCompute
              ? reading.main->where
              : reading.trace.line_of(reading.trace.calls[reading.calls[section_].back()]);
    describe(rounds, observation);
    observations.push_back(observation);
  }

  const std::string& timed_case() const { return case_; }

 private:
  static void require_correctness_first(const checks::Setup& setup) {
    const spec::Program& program = *setup.part.program;
    if (std::ranges::none_of(setup.part.checks, [](const spec::Node& check) {
          return check["kind"].text() == "elementwise-kernel";
        }))
      setup.node.fail(
          "only a right result is timed, so the part needs the check `elementwise-kernel` too. Add "
          "it.");
    const spec::Deduction* slow = program.deduction(kCode);
    for (const std::string& code : kCorrectnessCodes) {
      const spec::Deduction* wrong = program.deduction(code);
      if (slow && wrong && wrong->credits < slow->credits)
        program.place["deductions"][code].fail(
            fmt::format("a program with this fault is not timed, and would earn more than a right "
                        "one that is slow. Let it cost at least the {} credits of {}.",
                        slow->credits, kCode));
    }
  }

  Rounds rounds_of(const std::vector<Trial>& trials) const {
    Rounds rounds;
    for (const Trial& trial : trials) {
      if (!trial.is_timed || trial.test_case.name != case_ || rounds.state != Speed::Timed)
        continue;
      rounds.last = &trial;
      for (const evidence::Run* run : {&trial.run, trial.reference}) {
        if (rounds.busy.empty()) rounds.busy = run->measurement->busy;
      }
      const Speed own = speed_of(trial.reading(), section_);
      const Speed reference =
          speed_of(Reading(*trial.reference, trial.workload, trial.arguments), section_);
      if (reference.state != Speed::Timed)
        throw CannotRun(fmt::format("the reference solution's {} cannot be timed in the case '{}'.",
                                    name_of(section_), case_));
      rounds.state = own.state;
      rounds.ratios.push_back(own.seconds / reference.seconds);
      rounds.seconds.push_back(own.seconds);
    }
    for (const double ratio : rounds.ratios) {
      if (std::abs(ratio / median(rounds.ratios) - 1) <= noise_) rounds.agreeing.push_back(ratio);
    }
    return rounds;
  }

  std::string as_share(double ratio) const {
    return by_bandwidth_ ? fmt::format("{:.3g}% of the reference's bandwidth", 100 / ratio)
                         : fmt::format("{:.3g} times the reference's time", ratio);
  }

  std::string figures_of(const Rounds& rounds) const {
    const Trial& trial = *rounds.last;
    const double seconds = median(rounds.seconds);
    const double bytes = static_cast<double>(trial.reading().array_bytes()) *
                         (section_ == kCompute ? trial.workload.accesses : 1);
    const trace::Measurement& own = *trial.run.measurement;
    const double reference_joules = trial.reference->measurement->joules;
    return fmt::format(
        "{}: {} and {}, measured on the {} in {} rounds.{}", as_share(median(rounds.ratios)),
        models::to_string({seconds, models::kTime}, 4),
        models::to_string({bytes / seconds, models::kBandwidth}, 4), own.card, rounds.ratios.size(),
        own.joules > 0 && reference_joules > 0
            ? fmt::format(" The card used {:.3g} J during a whole run, and {:.3g} J during the "
                          "reference's.",
                          own.joules, reference_joules)
            : "");
  }

  void describe(const Rounds& rounds, Observation& observation) const {
    const char* section = name_of(section_);
    if (!rounds.last) {
      observation.kind = Observation::NotRun;
      observation.message =
          observation.trial->run.measurement
              ? fmt::format("The {} is timed only once it is right.", section)
              : fmt::format("Not run: the {}'s speed is measured on a real GPU, with --device gpu.",
                            section);
    } else if (rounds.state == Speed::Wrong) {
      observation.code = "wrong-result";
      observation.kind = Observation::Fault;
      observation.message =
          "The launches that were timed, one after the other on fresh data, do not each multiply "
          "every element once.";
    } else if (rounds.state == Speed::Unknown) {
      observation.message = fmt::format("warpmark cannot time this program's {}.", section);
    } else if (!rounds.busy.empty()) {
      observation.message = fmt::format(
          "The {} cannot be timed on this card now: {}. Mark it again when the card is free.",
          section, rounds.busy);
    } else if (!rounds.is_stable()) {
      observation.message = fmt::format("The {}'s times are too noisy to be judged.", section);
      observation.expected = fmt::format("rounds that agree within {:g}%", 100 * noise_);
      observation.observed =
          fmt::format("{:.3g} times the reference's time", fmt::join(rounds.ratios, ", "));
    } else if (std::ranges::min(rounds.agreeing) > most_ratio_) {
      observation.kind = Observation::Fault;
      observation.message = fmt::format("The {} is slower than it should be.", section);
      observation.expected =
          fmt::format("at {} {}", by_bandwidth_ ? "least" : "most", as_share(most_ratio_));
      observation.observed = figures_of(rounds);
    } else {
      observation.code = fmt::format("{}-speed", section);
      observation.kind = Observation::Advice;
      observation.message =
          fmt::format("The {} is fast enough, at {}", section, figures_of(rounds));
    }
  }

  std::string case_;
  Section section_ = kCompute;
  bool by_bandwidth_ = false;
  double most_ratio_ = 1;
  double noise_ = 0.03;
};

checks::ProgramCheck make(const checks::Setup& setup) {
  const Performance check(setup);
  checks::ProgramCheck made =
      make_check(setup, {kCode}, std::bind_front(&Performance::judge, check));
  made.timed_cases = {check.timed_case()};
  made.timed_unless = kCorrectnessCodes;
  made.wants_another_round = [check, workload = workload_for(setup)](
                                 const std::vector<checks::Trial>& trials,
                                 const spec::Case& /*timed*/) {
    return check.wants_another_round(read_trials(trials, workload));
  };
  return made;
}

using spec::Shape;

const checks::Registration kKind(
    {.name = "performance",
     .description = "On a real GPU, a section's time or bandwidth is within a limit relative to "
                    "the reference solution's.",
     .settings =
         {{"case", Shape::Text,
           "The name of the case to time. Its array should be larger than the L2 cache."},
          {"section", Shape::Text,
           "The section to time: compute, upload or download; compute by default."},
          {"time", Shape::Expression,
           "The longest time allowed, as a multiple of the reference's, such as 1.1.",
           spec::kSecret},
          {"bandwidth", Shape::Expression,
           "In place of `time`: the lowest bandwidth allowed, as a share of the reference's, such "
           "as 90 %.",
           spec::kSecret},
          {"noise", Shape::Expression,
           "How far a timed round may differ from the median and still count; 3 % by default."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::benchmark::performance_kind
