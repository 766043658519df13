#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "marking/checks/further_runs.hpp"
#include "models/series.hpp"

namespace warpmark::checks::scaling_kind {
namespace {

constexpr const char* kCode = "poor-scaling";
constexpr size_t kLeastTimes = 3;
/// These shares of the best time limit the median's excess and the time spent waiting for cores.
constexpr double kMostSpread = 0.1;
constexpr double kMostWaiting = 0.05;

struct Timing {
  std::vector<double> seconds;
  std::vector<double> waited;

  double best() const { return std::ranges::min(seconds); }
  bool is_quiet() const {
    return models::median(seconds) <= (1 + kMostSpread) * best() &&
           models::median(waited) <= kMostWaiting * best();
  }
};

struct Times {
  explicit Times(const evidence::Run& run) {
    if (!run.outcome.succeeded()) return;
    std::istringstream lines(report_of(run, "times"));
    for (double threads = 0, seconds = 0, waited = 0; lines >> threads >> seconds >> waited;) {
      Timing& timing = threads > 1 ? all : one;
      timing.seconds.push_back(std::max(seconds, 1e-9));
      timing.waited.push_back(waited);
    }
  }

  bool is_whole() const { return std::min(one.seconds.size(), all.seconds.size()) >= kLeastTimes; }
  bool is_quiet() const { return one.is_quiet() && all.is_quiet(); }
  double speedup() const { return one.best() / all.best(); }

  Timing one;
  Timing all;
};

Observation observe(const Trial& trial, double share) {
  const Times own(trial.run);
  const Times reference(*trial.reference);
  if (!reference.is_whole()) {
    return {.trial = &trial,
            .code = kCode,
            .message = "Not run: not even the reference solution can be timed here.",
            .kind = Observation::NotRun};
  }
  if (!own.is_whole()) return unfinished(trial, kCode, "While it was timed");
  const std::string figures = fmt::format("{:.2f}, from {:.3g} ms to {:.3g} ms", own.speedup(),
                                          1e3 * own.one.best(), 1e3 * own.all.best());
  const bool is_quiet = own.is_quiet() && reference.is_quiet();
  if (own.speedup() >= share * reference.speedup()) {
    return {.trial = &trial,
            .code = "measured-speedup",
            .message = fmt::format(
                "The measured speed-up is {}, and the reference's {:.2f}, in {}.{}", figures,
                reference.speedup(), trial.describe(), is_quiet ? "" : " The machine was busy."),
            .kind = Observation::Advice};
  }
  return {
      .trial = &trial,
      .code = kCode,
      .message = fmt::format(is_quiet ? fmt::runtime("The measured speed-up is poor, in {}.")
                                      : fmt::runtime("The machine is too busy to judge the "
                                                     "speed-up in {}. Mark it when it is idle."),
                             trial.describe()),
      .expected =
          fmt::format("at least {:g}% of the reference's {:.2f}", 100 * share, reference.speedup()),
      .observed = figures,
      .kind = is_quiet ? Observation::Fault : Observation::Undecided,
      .follows_from = {"crashed", "data-race", "excess-instructions", "serial-ending",
                       "work-not-shared", "wrong-result"},
      .keeps_code = true};
}

ProgramCheck make(const Setup& setup) {
  const auto number = [&](const char* key) {
    return spec::Expression(setup.node[key])
        .evaluate_as(models::kNumber, setup.assignment.bindings);
  };
  const double share = number("speedup");
  if (share <= 0 || share >= 1)
    setup.node["speedup"].fail(
        "this is a share of the reference's speed-up. Write one such as 50 %.");
  ProgramCheck check{{kCode}, [=](const std::vector<Trial>& trials, auto& observations) {
                       for (const Trial& trial : trials) {
                         if (!trial.toolchain.empty())
                           observations.push_back(observe(trial, share));
                       }
                     }};
  check.extra_runs = {
      {.toolchain = setup.node.text_or("toolchain", "openmp-timed"),
       .case_name = setup.case_name(),
       .needs_reference = true,
       .least_cores = static_cast<unsigned>(std::clamp(std::ceil(number("cores")), 1.0, 1e6))}};
  return check;
}

using spec::Shape;

const Registration kKind(
    {.name = "scaling",
     .description = "A host program's measured speed-up reaches a share of the reference's.",
     .settings = {{"case", Shape::Text, "This case is timed.", spec::kRequired},
                  {"cores", Shape::Expression,
                   "Timing needs this many cores. With fewer, `check` leaves this check out and "
                   "`grade` reports it as not run.",
                   spec::kRequired},
                  {"speedup", Shape::Expression,
                   "The speed-up must be at least this share of the reference's.",
                   spec::kRequired | spec::kSecret},
                  {"toolchain", Shape::Text,
                   "This toolchain times the program. The default is `openmp-timed`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::scaling_kind
