#include <fmt/format.h>

#include <algorithm>

#include "marking/benchmark/trial.hpp"
#include "support/text.hpp"

namespace warpmark::benchmark::timed_sections_kind {
namespace {

std::string as_time(double seconds) { return models::to_string({seconds, models::kTime}, 3); }

void observe_wait(const Trial& trial, Section section, const Timing& timing,
                  std::vector<Observation>& observations) {
  const trace::Trace& trace = trial.reading().trace;
  const trace::Call& start = trace.calls[timing.start];
  const trace::Call& stop = trace.calls[timing.stop];
  Observation observation{&trial, "timer-not-synchronized"};
  observation.where = trace.line_apart_from(stop, trace.calls[timing.first_call]);
  observation.expected = "a device that is done when the clock is read";
  if (timing.never_read) {
    observation.message =
        fmt::format("The {}'s events are read before they have happened.", name_of(section));
    observation.expected = "a wait for the second event";
    observation.observed = "cudaEventElapsedTime returns cudaErrorNotReady, and no time";
  } else if (timing.stopped_early > 0) {
    observation.message =
        fmt::format("The {}'s timer stops while its work is still running.", name_of(section));
    observation.observed = fmt::format("it stops after {}, with {} still to go",
                                       as_time(timing.seconds), as_time(timing.stopped_early));
    const auto calls_back = [](const trace::Call& call) {
      return call.kind == trace::CallKind::HostFunction;
    };
    if (timing.first_call < timing.stop &&
        std::any_of(&trace.calls[timing.first_call], &stop, calls_back)) {
      observation.kind = Observation::Undecided;
      observation.message +=
          " The host may be waiting for its own callback, which warpmark cannot see.";
    }
  } else if (timing.lacks_wait) {
    observation.message =
        fmt::format("The {}'s timer stops without a wait for all of its work.", name_of(section));
    observation.observed = "a stream that nothing has waited for, and that may finish last";
  } else {
    observation.message =
        fmt::format("The {}'s timer starts while earlier work is still running.", name_of(section));
    observation.where = trace.line_apart_from(start, trace.calls[timing.first_call]);
    observation.observed =
        fmt::format("{} of earlier work is counted in", as_time(timing.started_early));
  }
  observations.push_back(observation);
}

void observe_foreign_call(const Trial& trial, Section section, const Timing& timing,
                          std::vector<Observation>& observations) {
  const trace::Trace& trace = trial.reading().trace;
  const trace::Call& foreign_call = trace.calls[*timing.foreign_call];
  Observation observation{
      &trial,
      "transfer-in-timed-region",
      "The array is copied inside the compute time.",
      trace.line_apart_from(foreign_call, trace.calls[timing.first_call]),
      "launches only, between the timer's start and stop",
      fmt::format("{} in {}",
                  foreign_call.kind == trace::CallKind::Upload ? "an upload" : "a download",
                  as_time(timing.seconds))};
  if (section != kCompute) {
    const SectionFigures& figures = (*trial.figures)[section];
    const Figure& figure = figures.time.state == Figure::Right ? figures.time : figures.bandwidth;
    const Caption& caption = figure.number.value().caption;
    if (!caption.is_plain || caption.section != section || caption.share == Caption::Total)
      observation.kind = Observation::Undecided;
    observation.message =
        fmt::format("The {}'s timer holds another section too.", name_of(section));
    observation.hint = "Read the clock anew where each section starts, and again where it ends.";
    observation.expected = "one section for each timer";
    observation.observed = as_time(timing.seconds) + " for both";
  }
  observations.push_back(observation);
}

void judge_timer(const Trial& trial, Section section, std::vector<Observation>& observations) {
  const SectionFigures& figures = (*trial.figures)[section];
  if (figures.time.state == Figure::Misplaced &&
      (figures.timings.empty() || !figures.timings.front().never_read)) {
    const Reading& reading = trial.reading();
    observations.push_back(
        {&trial, "timer-not-synchronized",
         fmt::format("The {}'s timer does not enclose its work.", name_of(section)),
         reading.trace.line_of(reading.trace.calls[reading.calls[section].front()]),
         "a start before this line, and a stop after the wait for it", figures.time.number->line});
    return;
  }
  if (figures.timings.empty()) return;
  const Timing& timing = figures.timings.front();
  // A timer that is not printed proves little, since it may time the whole program.
  if (!figures.timings_are_printed && !timing.never_read &&
      (timing.foreign_call || figures.time.state == Figure::Constant))
    return;
  if (timing.is_unsynchronized()) observe_wait(trial, section, timing, observations);
  if (timing.foreign_call && figures.timings_are_printed)
    observe_foreign_call(trial, section, timing, observations);
}

/// A timer may leave out the first iterations of its loop as a warm-up.
bool skips_first_iterations(const Reading& reading, const Timing& timing) {
  const std::vector<size_t>& launches = reading.calls[kCompute];
  const auto lines_of = [&](size_t call) {
    return reading.trace.stacks[reading.trace.calls[call].stack].lines;
  };
  return launches.size() == reading.repetitions &&
         lines_of(launches.front()) == lines_of(timing.first_call);
}

void judge_repetitions(const Trial& trial, std::vector<Observation>& observations) {
  const Reading& reading = trial.reading();
  const uint64_t launched = reading.calls[kCompute].size();
  const bool printed =
      trial.figures && (*trial.figures)[kCompute].timings_are_printed && trial.judges_timers();
  const std::vector<Timing> timings =
      printed ? (*trial.figures)[kCompute].timings : timings_of(reading, kCompute);
  const auto is_right = [&](const Timing& timing) {
    return timing.count == reading.repetitions ||
           (timing.count < reading.repetitions &&
            (timing.one_of_many || skips_first_iterations(reading, timing)));
  };
  // Without a printed time, a timer around several sections shows nothing about the launches.
  const bool has_timer = printed || std::ranges::any_of(timings, [](const Timing& timing) {
                           return !timing.foreign_call;
                         });
  if (launched >= reading.repetitions && (!has_timer || std::ranges::any_of(timings, is_right)))
    return;
  if (launched == reading.repetitions && !printed) return;
  const uint64_t timed =
      timings.empty() ? launched : std::ranges::max(timings, {}, [&](const Timing& timing) {
                                     return std::pair(-timing.flaws(),
                                                      printed ? timing.count : timing.first_call);
                                   }).count;
  observations.push_back({&trial, "repetitions-wrong",
                          "The kernel is not launched once for each repetition.",
                          reading.trace.line_of(reading.trace.calls[reading.main_call]),
                          counted(reading.repetitions, "timed launch", "timed launches"),
                          std::to_string(std::min(timed, launched))});
}

/// Timing each launch separately can hide a fixed launch count, but comparing cases reveals it.
void judge_growth(const std::vector<const Trial*>& trials, std::vector<Observation>& observations) {
  const auto repetitions = [](const Trial* trial) { return trial->reading().repetitions; };
  if (trials.empty()) return;
  const auto [fewest, most] = std::ranges::minmax(trials, {}, repetitions);
  const Reading& reading = most->reading();
  if (repetitions(fewest) == repetitions(most) ||
      fewest->reading().calls[kCompute].size() != reading.calls[kCompute].size())
    return;
  observations.push_back({fewest, "repetitions-wrong",
                          "The number of launches does not follow the argument.",
                          reading.trace.line_of(reading.trace.calls[reading.main_call]),
                          counted(repetitions(fewest), "launch", "launches"),
                          fmt::format("{}, as for {} repetitions", reading.calls[kCompute].size(),
                                      repetitions(most))});
}

void judge(const std::vector<Trial>& trials, std::vector<Observation>& observations) {
  std::vector<const Trial*> counted_trials;
  // The case with figures goes first, since its known timer gives the best explanation.
  for (const bool with_figures : {true, false}) {
    for (const Trial& trial : trials) {
      const Reading& reading = trial.reading();
      if (trial.judges_timers() != with_figures || !reading.is_whole()) continue;
      // A program that gives up at a failed call may not have finished its loop.
      if (reading.gave_up() &&
          std::ranges::any_of(reading.trace.calls,
                              [](const trace::Call& call) { return call.error != 0; })) {
        if (!trial.figures) continue;
      } else {
        judge_repetitions(trial, observations);
        counted_trials.push_back(&trial);
      }
      for (const Section section : kSections) {
        if (with_figures && trial.figures && !reading.calls[section].empty())
          judge_timer(trial, section, observations);
      }
    }
  }
  judge_growth(counted_trials, observations);
}

const checks::Registration kKind(
    {.name = "timed-sections",
     .description = "Each timer waits for its own work and encloses nothing else, and the kernel "
                    "is launched once per repetition.",
     .on_runs = [](const checks::Setup& setup) {
       return make_check(
           setup, {"repetitions-wrong", "timer-not-synchronized", "transfer-in-timed-region"},
           judge);
     }});

}  // namespace
}  // namespace warpmark::benchmark::timed_sections_kind
