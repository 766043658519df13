#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "marking/benchmark/trial.hpp"
#include "support/text.hpp"

// This check's evidence is a replay of the program's launches on seeded data.
namespace warpmark::benchmark::elementwise_kernel_kind {
namespace {

using trace::Effect;
using trace::ElementType;

struct Coverage {
  uint64_t skipped = 0;
  uint64_t first_skipped = 0;
  bool rounded = false;
  std::optional<Effect::Run> wrong;
  bool repeats_inside = false;
};

Coverage coverage_of(const Trial& trial) {
  const Reading& reading = trial.reading();
  const double factor = trial.workload.factor;
  Coverage coverage;
  // The map gives the change in the number of multiplications at each element index.
  std::map<uint64_t, int> steps{{0, 0}, {reading.elements, 0}};
  uint64_t known = reading.elements;
  for (const int number : reading.round) {
    const Effect& effect = reading.trace.launches[number].effect;
    const auto in_array = [&](uint64_t index) { return index - std::min(index, reading.origin); };
    if (effect.scattered) known = std::min(known, in_array(effect.runs.back().end));
    for (Effect::Run run : effect.runs) {
      run.begin = in_array(run.begin);
      run.end = in_array(run.end);
      if (run.begin >= reading.elements || run.end == 0 || run.power == Effect::kUntouched)
        continue;
      const bool repeats = run.power > 1 &&
                           static_cast<uint64_t>(run.power) == reading.repetitions &&
                           run.begin == 0;
      coverage.repeats_inside |= repeats;
      coverage.rounded |= run.power == Effect::kRounded;
      if (run.power != 1 && run.power != Effect::kRounded && !repeats && !coverage.wrong)
        coverage.wrong = run;
      ++steps[run.begin];
      --steps[std::min(run.end, reading.elements)];
    }
  }
  int times = 0;
  int usual = 0;
  for (auto step = steps.begin(); step->first < known; ++step) {
    times += step->second;
    if (times == 0 && coverage.skipped == 0) coverage.first_skipped = step->first;
    if (times == 0) coverage.skipped += std::min(std::next(step)->first, known) - step->first;
    if (usual == 0) usual = times;
    if (times != 0 && times != usual && !coverage.wrong)
      coverage.wrong = Effect::Run{step->first, step->first, 2, 1, factor * factor};
  }
  return coverage;
}

class KernelJudge {
 public:
  KernelJudge(const Trial& trial, std::vector<Observation>& observations)
      : trial_(trial),
        reading_(trial.reading()),
        launch_(*reading_.main),
        observations_(observations) {}

  void judge_configuration() const {
    if (reading_.has_asked_configuration(launch_) && !reading_.rejected) return;
    const auto describe = [](uint64_t blocks, uint64_t threads) {
      return fmt::format("{} of {}", counted(blocks, "block"), counted(threads, "thread"));
    };
    observations_.push_back(
        {&trial_, "launch-config-ignored",
         fmt::format("Kernel {} is not launched as the arguments say{}.", launch_.kernel,
                     reading_.rejected ? ", and CUDA rejects the launch" : ""),
         reading_.trace.line_of(reading_.trace.calls[reading_.main_call]),
         describe(reading_.blocks, reading_.threads),
         describe(trace::volume(launch_.grid), trace::volume(launch_.block))});
  }

  void judge_values(const Coverage& coverage, bool has_wrong_index) const {
    const Workload& workload = trial_.workload;
    const char* wanted_type = workload.element_bytes == 8 ? "double" : "float";
    const ElementType wanted =
        workload.element_bytes == 8 ? ElementType::Double : ElementType::Float;
    if (scales_anything(launch_) && (launch_.effect.type != wanted || coverage.rounded)) {
      constexpr std::array kTypes{"", "double", "float", "32-bit integer", "64-bit integer"};
      add("wrong-precision", "computes in the wrong precision", wanted_type,
          coverage.rounded ? "a double that has gone through float"
                           : kTypes.at(static_cast<size_t>(launch_.effect.type)));
    }
    if (coverage.repeats_inside && reading_.calls[kCompute].size() >= reading_.repetitions) {
      add("repetitions-wrong", "does all the repetitions in every launch",
          "one multiplication a launch", std::to_string(reading_.repetitions));
    }
    if (const auto& run = coverage.wrong) {
      const std::string times =
          run->power > 1 ? fmt::format(", multiplied {} times in one repetition", run->power) : "";
      add("wrong-result", fmt::format("gives element {} a wrong value", run->begin),
          fmt::format("{:.6g} becomes {:.6g}", run->before, run->before * workload.factor),
          fmt::format("{:.6g}{}", run->after, times));
    }
    if (coverage.skipped > 0) judge_skipped(coverage, has_wrong_index);
  }

 private:
  void judge_skipped(const Coverage& coverage, bool has_wrong_index) const {
    const int target = launch_.effect.target;
    // An array that is too small has already been charged as an overrun.
    if (target >= 0 && reading_.trace.allocations[target].bytes < reading_.array_bytes() &&
        !launch_.faults.empty())
      return;
    const uint64_t grid = trace::volume(launch_.grid) * trace::volume(launch_.block);
    const std::string expected = fmt::format(
        "{} multiplied by {}",
        reading_.elements == 1 ? "the element" : fmt::format("all {} elements", reading_.elements),
        trial_.workload.factor);
    if (launch_.effect.type == ElementType::None && !launch_.writes.empty()) {
      return add("wrong-result", "writes values that do not depend on the array", expected,
                 "it does not read the array");
    }
    const std::string observed = fmt::format("{}{} unchanged, from element {} on",
                                             launch_.effect.scattered ? "more than " : "",
                                             coverage.skipped, coverage.first_skipped);
    if (has_wrong_index) return add("wrong-result", "leaves elements out", expected, observed);
    add("no-grid-stride",
        fmt::format("leaves elements out when there are more than its {} threads", grid), expected,
        observed);
  }

  void add(const char* code, const std::string& behaviour, std::string expected,
           std::string observed) const {
    Observation observation{&trial_,
                            code,
                            fmt::format("Kernel {} {}.", launch_.kernel, behaviour),
                            launch_.store.file.empty() ? launch_.where : launch_.store,
                            std::move(expected),
                            std::move(observed)};
    if (!is_plain_array()) {
      observation.kind = Observation::Undecided;
      observation.message += " The array may be laid out in a way that warpmark cannot follow.";
    }
    observations_.push_back(observation);
  }

  /// The replay assumes that an allocation holds exactly one whole array.
  bool is_plain_array() const {
    const Effect& effect = launch_.effect;
    if (std::ranges::count(effect.runs, Effect::kOther, &Effect::Run::power) > 0 &&
        effect.source == effect.target &&
        reading_.trace.allocations[effect.target].bytes >= 2 * reading_.array_bytes())
      return false;
    std::set<int> targets;
    for (const int number : reading_.round) {
      const trace::Launch& launch = reading_.trace.launches[number];
      if (launch.replay_skipped) return false;
      if (launch.effect.target >= 0 &&
          reading_.trace.allocations[launch.effect.target].bytes < reading_.array_bytes())
        targets.insert(launch.effect.target);
    }
    return targets.size() <= 1 &&
           reading_.round.size() <= 2 * std::max<size_t>(reading_.repetitions, 2);
  }

  const Trial& trial_;
  const Reading& reading_;
  const trace::Launch& launch_;
  std::vector<Observation>& observations_;
};

bool was_replayed(const Reading& reading) {
  return reading.main && !reading.rejected &&
         !std::ranges::any_of(reading.main->faults, &trace::Fault::fatal) &&
         reading.trace.calls[reading.main_call].error == 0;
}

/// A missing grid-stride loop explains neither an early gap nor an element multiplied twice.
bool shows_wrong_index(const Trial& trial) {
  const Reading& reading = trial.reading();
  if (!was_replayed(reading)) return false;
  const Coverage coverage = coverage_of(trial);
  const uint64_t grid = trace::volume(reading.main->grid) * trace::volume(reading.main->block);
  return coverage.skipped > 0 &&
         (coverage.first_skipped < grid || (coverage.wrong && coverage.wrong->power > 1));
}

/// For a tiny array, the helper launch for the last elements may be the only launch.
bool is_helper_elsewhere(const trace::Launch& launch, const std::vector<Trial>& trials) {
  return std::ranges::any_of(trials, [&](const Trial& trial) {
    const Reading& reading = trial.reading();
    return reading.main && reading.has_asked_configuration(*reading.main) &&
           std::ranges::any_of(reading.round, [&](int number) {
             const trace::Launch& helper = reading.trace.launches[number];
             return !reading.has_asked_configuration(helper) && helper.kernel == launch.kernel &&
                    helper.grid == launch.grid;
           });
  });
}

void judge(const std::vector<Trial>& trials, std::vector<Observation>& observations) {
  const bool has_wrong_index = std::ranges::any_of(trials, shows_wrong_index);
  for (const Trial& trial : trials) {
    const Reading& reading = trial.reading();
    if (!reading.main) continue;
    const trace::Call& call = reading.trace.calls[reading.main_call];
    if (call.profile >= 0 && reading.trace.profiles[call.profile].is_routine) {
      for (const char* code : {"launch-config-ignored", "wrong-result"})
        observations.push_back(
            {.trial = &trial,
             .code = code,
             .message = fmt::format(
                 "The work is left to {}, whose launch and effect warpmark cannot follow.",
                 reading.main->kernel),
             .where = reading.trace.line_of(call),
             .kind = Observation::Undecided});
      continue;
    }
    // A run that was cut short may have reached only a warm-up.
    const bool is_the_work =
        scales_anything(*reading.main) && reading.has_asked_configuration(*reading.main);
    if (!reading.is_whole() && !reading.rejected && !is_the_work) continue;
    const KernelJudge judge(trial, observations);
    if (reading.rejected || !is_helper_elsewhere(*reading.main, trials))
      judge.judge_configuration();
    if (was_replayed(reading)) judge.judge_values(coverage_of(trial), has_wrong_index);
  }
}

const checks::Registration kKind(
    {.name = "elementwise-kernel",
     .description = "Each launch scales every element once, on the grid that was asked for.",
     .on_runs = [](const checks::Setup& setup) {
       return make_check(setup,
                         {"launch-config-ignored", "no-grid-stride", "repetitions-wrong",
                          "wrong-precision", "wrong-result"},
                         judge);
     }});

}  // namespace
}  // namespace warpmark::benchmark::elementwise_kernel_kind
