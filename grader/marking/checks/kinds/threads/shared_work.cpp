// This check counts steps instead of timing them, so its verdict is the same on every machine.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "marking/checks/further_runs.hpp"

namespace warpmark::checks::shared_work_kind {
namespace {

constexpr const char* kNotShared = "work-not-shared";
constexpr const char* kSerialEnding = "serial-ending";
constexpr const char* kReport = "addresses-steps";

/// Steps sums up a stretch of a run. Time is measured in steps too.
struct Steps {
  double work = 0;
  double time = 0;
  /// `alone` is the time in which one thread works alone, and `queued` the time that locks add.
  double alone = 0;
  double queued = 0;
  /// The steps that one thread does alone are counted here by code address.
  std::map<uint64_t, double> places;

  trace::SourceLine busiest_line(const evidence::Run& run) const {
    trace::SourceLine line;
    double most = 0;
    for (const auto& [address, steps] : places) {
      if (steps <= most || run.line_at(address).line == 0) continue;
      most = steps;
      line = run.line_at(address);
    }
    return line;
  }
};

/// Sums the last `most` steps of the measured work. Returns nothing if the count is incomplete.
std::optional<Steps> steps_of(const evidence::Run& run, double most = HUGE_VAL) {
  const std::string report = report_of(run, kReport);
  if (!report.ends_with("end\n")) return std::nullopt;
  std::vector<std::pair<Steps, uint64_t>> slices;
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    Steps slice;
    uint64_t place = 0;
    if (std::istringstream(line) >> slice.work >> slice.time >> slice.alone >> slice.queued >>
        std::hex >> place)
      slices.emplace_back(slice, place);
  }
  Steps total;
  for (; !slices.empty() && total.work < most; slices.pop_back()) {
    const auto& [slice, place] = slices.back();
    total.work += slice.work;
    total.time += slice.time;
    total.alone += slice.alone;
    total.queued += slice.queued;
    total.places[place] += slice.alone;
  }
  return total;
}

class SharedWork {
 public:
  explicit SharedWork(const Setup& setup)
      : assignment_(setup.assignment),
        case_(setup.case_name()),
        speedup_(spec::Expression(setup.node["speedup"])
                     .evaluate_as(models::kNumber, assignment_.bindings)) {
    if (speedup_ <= 1) setup.node["speedup"].fail("one thread reaches this. Ask for more than 1.");
    const spec::Case& test_case = case_at(setup, setup.node["case"]);
    if (test_case.is_only_for_checks)
      setup.node["case"].fail("the steps are counted in a usual run, which this case lacks.");
    if (const spec::Node* ending = setup.node.find("ending")) {
      ending_ = {spec::Expression((*ending)["steps"]), spec::Expression((*ending)["alone"])};
      for (const spec::Expression& limit : ending_) value_of(limit, test_case.draw(0));
    }
  }

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    const Trial* trial = trial_of(trials, case_, false);
    const Trial* baseline = trial_of(trials, case_, true);
    if (!trial || !baseline) return;
    const std::optional<Steps> steps = steps_of(trial->run);
    const std::optional<Steps> serial = steps_of(baseline->run);
    if (!steps || !serial) return observations.push_back(uncounted(steps ? *baseline : *trial));
    observations.push_back(judge_speedup(*trial, *steps, serial->work));
    if (!ending_.empty()) judge_ending(*trial, observations);
  }

 private:
  double value_of(const spec::Expression& limit, const spec::Arguments& arguments) const {
    spec::Bindings bindings = assignment_.bindings;
    for (const auto& [name, value] : arguments)
      bindings[name] = models::Quantity{static_cast<double>(value)};
    return limit.evaluate_as(models::kNumber, bindings);
  }

  static Observation uncounted(const Trial& trial) {
    Observation observation =
        unfinished(trial, kNotShared,
                   trial.toolchain.empty() ? "While its steps were counted" : "On one thread");
    if (!trial.run.outcome.succeeded()) return observation;
    observation.message =
        report_of(trial.run, kReport).ends_with("abandoned\n")
            ? "The steps cannot be counted: threads wait for each other by means other than "
              "OpenMP's, such as a condition variable."
            : "No steps were counted. The toolchain must count them, and the harness must get "
              "through warpmark::measure.";
    return observation;
  }

  Observation judge_speedup(const Trial& trial, const Steps& steps, double serial_work) const {
    const double speedup = steps.time > 0 ? serial_work / steps.time : 1;
    if (speedup >= speedup_) {
      return {.trial = &trial,
              .code = "counted-speedup",
              .message = fmt::format("By counted steps the speed-up is {:.1f}, in {}.", speedup,
                                     trial.describe()),
              .kind = Observation::Advice};
    }
    Observation observation{
        .trial = &trial,
        .code = kNotShared,
        .expected = fmt::format("a speed-up of at least {:g}, by counted steps", speedup_),
        .observed = fmt::format("{:.2f}: {:.0f} steps on one thread, and the time of {:.0f} on all",
                                speedup, serial_work, steps.time),
        .follows_from = {"crashed", "data-race", "parallel-library", "timeout"},
        .keeps_code = true};
    const bool is_serial = steps.alone == steps.work;
    // A wrong program that has parallel work may stop before there is much to share.
    if (!is_serial) observation.follows_from.emplace_back("wrong-result");
    std::string why = "Too few threads have work at a time";
    if (is_serial) {
      why = "One thread does all of the work";
    } else if (2 * steps.alone > steps.time) {
      why = fmt::format("One thread works alone for {:.0f}% of the time",
                        100 * steps.alone / steps.time);
    } else if (2 * steps.queued > steps.time) {
      why = "Most of the work is done under one lock or critical section, by one thread at a time";
    } else if (steps.work > 2 * serial_work) {
      why = fmt::format(
          "The threads take {:.1f} times the steps of one, for barriers, spinning or repeated work",
          steps.work / serial_work);
    }
    if (2 * steps.alone > steps.time) observation.where = steps.busiest_line(trial.run);
    observation.message = fmt::format("{}, in {}.", why, trial.describe());
    return observation;
  }

  void judge_ending(const Trial& trial, std::vector<Observation>& observations) const {
    const double length = value_of(ending_[0], trial.arguments);
    const double most = value_of(ending_[1], trial.arguments);
    const Steps ending = *steps_of(trial.run, length);
    if (ending.alone <= most) return;
    observations.push_back(
        {.trial = &trial,
         .code = kSerialEnding,
         .message = fmt::format("At the end one thread works alone, in {}.", trial.describe()),
         .where = ending.busiest_line(trial.run),
         .expected = fmt::format("at most {:.0f} of the last {:.0f} steps", most, length),
         .observed = fmt::format("{:.0f} steps", ending.alone),
         .follows_from = {"data-race", "parallel-library", kNotShared, "wrong-result"},
         .keeps_code = true});
  }

  const spec::Assignment& assignment_;
  std::string case_;
  double speedup_;
  std::vector<spec::Expression> ending_;
};

ProgramCheck make(const Setup& setup) {
  ProgramCheck check{{kNotShared}, SharedWork(setup)};
  if (setup.node.find("ending")) check.codes.emplace_back(kSerialEnding);
  check.extra_runs = {{setup.node.text_or("toolchain", "openmp-one-thread"), setup.case_name()}};
  return check;
}

using spec::Shape;

const Registration kKind(
    {.name = "shared-work",
     .description = "The threads share the work, as judged by the steps that the toolchain "
                    "`openmp-turns` counts.",
     .settings =
         {{"case", Shape::Text, "Steps are counted in this case.", spec::kRequired},
          {"speedup", Shape::Expression,
           "The counted speed-up over one thread must be at least this.", spec::kRequired},
          {"ending",
           spec::map_of(
               {{"steps", Shape::Expression, "The last phase consists of this many steps.",
                 spec::kRequired},
                {"alone", Shape::Expression,
                 "One thread may work alone for at most this many steps of the last phase.",
                 spec::kRequired}}),
           "This setting limits serial work in the last phase of the run. Its values may use the "
           "case's arguments."},
          {"toolchain", Shape::Text,
           "This toolchain runs the program on one thread. The default is `openmp-one-thread`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::shared_work_kind
