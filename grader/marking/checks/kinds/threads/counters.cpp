#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "marking/checks/further_runs.hpp"
#include "support/text.hpp"

namespace warpmark::checks::counters_kind {
namespace {

constexpr const char* kCode = "excess-instructions";

struct Counts {
  std::string source;
  double instructions = 0;
  /// These are misses in the last-level cache, or 0 if they were not counted.
  double cache_misses = 0;
};

Counts counts_of(const evidence::Run& run) {
  std::map<std::string, double> events;
  for (const std::string& line : split(report_of(run, "perf"), '\n')) {
    const std::vector<std::string> fields = split(line, ',');
    if (fields.size() > 2) events[fields[2]] = std::strtod(fields[0].c_str(), nullptr);
  }
  if (!events.empty())
    return {"measured by perf", events["instructions:u"], events["cache-misses:u"]};
  // The cachegrind report has a line of event names and a line with as many numbers.
  const std::vector<std::string> words = split_words(report_of(run, "cachegrind"));
  const size_t half = words.size() / 2;
  for (size_t i = 1; i < half; ++i)
    events[words[i]] = std::strtod(words[half + i].c_str(), nullptr);
  return {"simulated by cachegrind", events["Ir"], events["DLmr"] + events["DLmw"]};
}

Observation observe(const Trial& trial, double most) {
  const Counts own = counts_of(trial.run);
  const Counts reference = counts_of(*trial.reference);
  if (!trial.reference->outcome.succeeded() || reference.instructions <= 0) {
    return {
        .trial = &trial,
        .code = kCode,
        .message = "Not run: not even the reference solution's instructions can be counted here.",
        .observed = printable(trial.reference->outcome.errors, 300),
        .kind = Observation::NotRun};
  }
  if (!trial.run.outcome.succeeded() || own.instructions <= 0)
    return unfinished(trial, kCode, "While its instructions were counted");
  std::string figures = fmt::format("{:.2f} times the reference's instructions ({:.0f})",
                                    own.instructions / reference.instructions, own.instructions);
  // A processor's caches are shared with other programs, so misses never cost credits.
  if (own.cache_misses > 0 && reference.cache_misses > 0 && own.source == reference.source)
    figures += fmt::format(" and {:.2f} times its cache misses",
                           own.cache_misses / reference.cache_misses);
  figures += ", " + own.source;
  if (own.instructions <= most * reference.instructions) {
    return {.trial = &trial,
            .code = "counters",
            .message = fmt::format("The program takes {}, in {}.", figures, trial.describe()),
            .kind = Observation::Advice};
  }
  return {.trial = &trial,
          .code = kCode,
          .message =
              fmt::format("The program does far more than it needs to, in {}.", trial.describe()),
          .expected = fmt::format("at most {:g} times the reference's {:.0f} instructions", most,
                                  reference.instructions),
          .observed = figures,
          .follows_from = {"crashed", "data-race", "parallel-library", "wrong-result"},
          .keeps_code = true};
}

ProgramCheck make(const Setup& setup) {
  const spec::Node& limit = setup.node["instructions"];
  const double most =
      spec::Expression(limit).evaluate_as(models::kNumber, setup.assignment.bindings);
  if (most <= 1) limit.fail("this is a factor on the reference's count. Raise it above 1.");
  ProgramCheck check{{kCode}, [most](const std::vector<Trial>& trials, auto& observations) {
                       for (const Trial& trial : trials) {
                         if (!trial.toolchain.empty()) observations.push_back(observe(trial, most));
                       }
                     }};
  check.extra_runs = {{.toolchain = setup.node.text_or("toolchain", "openmp-counted"),
                       .case_name = setup.case_name(),
                       .needs_reference = true}};
  return check;
}

using spec::Shape;

const Registration kKind(
    {.name = "counters",
     .description = "A host program stays within a limit on executed instructions, which perf or "
                    "else cachegrind counts.",
     .settings = {{"case", Shape::Text, "Instructions are counted in this case.", spec::kRequired},
                  {"instructions", Shape::Expression,
                   "The program may execute at most this many times the reference's instructions.",
                   spec::kRequired | spec::kSecret},
                  {"toolchain", Shape::Text,
                   "This toolchain counts the instructions. The default is `openmp-counted`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::counters_kind
