#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "marking/checks/further_runs.hpp"
#include "support/text.hpp"

namespace warpmark::checks::own_threads_kind {
namespace {

constexpr const char* kLibrary = "parallel-library";
constexpr const char* kFixed = "fixed-threads";

/// Returns the rest of the line that starts with `word`; see execution/tracers/openmp/teams.hpp.
std::optional<std::string> noted(const Trial& trial, const std::string& word) {
  for (const std::string& line : split(report_of(trial.run, "teams"), '\n')) {
    if (line.starts_with(word + " ")) return line.substr(word.size() + 1);
  }
  return std::nullopt;
}

void find_library(const std::vector<Trial>& trials, std::vector<Observation>& observations) {
  const auto with = [&](const char* word) {
    return std::ranges::find_if(trials,
                                [&](const Trial& trial) { return noted(trial, word).has_value(); });
  };
  const auto trial = with("library");
  if (trial == trials.end()) return;
  const bool has_own = with("own") != trials.end();
  const std::string header = fs::path(noted(*trial, "library").value_or("")).filename();
  observations.push_back(
      {.trial = &*trial,
       .code = kLibrary,
       .message =
           fmt::format("A library shares {} the work among the threads, in {}.{}",
                       has_own ? "some of" : "all", trial->describe(),
                       has_own ? " A marker should see what the program's own part is worth." : ""),
       .observed = "a parallel region in the library's " + printable(header, 100),
       .kind = has_own ? Observation::Undecided : Observation::Fault,
       .keeps_code = true});
}

void find_fixed_number(const Trial& usual, const Trial& alone,
                       std::vector<Observation>& observations) {
  const int threads = std::atoi(noted(usual, "threads").value_or("").substr(0, 6).c_str());
  if (threads < 2 || noted(alone, "threads") != noted(usual, "threads")) return;
  observations.push_back(
      {.trial = &usual,
       .code = kFixed,
       .message = fmt::format("The program starts {} threads in {}, and as many when OpenMP offers "
                              "it one.",
                              threads, usual.describe()),
       .follows_from = {"work-not-shared", kLibrary},
       .keeps_code = true});
}

ProgramCheck make(const Setup& setup) {
  const auto judge = [name = setup.case_name()](const std::vector<Trial>& trials,
                                                std::vector<Observation>& observations) {
    find_library(trials, observations);
    const Trial* usual = trial_of(trials, name, false);
    const Trial* alone = trial_of(trials, name, true);
    if (usual && alone) find_fixed_number(*usual, *alone, observations);
  };
  return {
      .codes = {kLibrary, kFixed},
      .judge = judge,
      .extra_runs = {{setup.node.text_or("toolchain", "openmp-one-thread"), setup.case_name()}}};
}

using spec::Shape;

const Registration kKind(
    {.name = "own-threads",
     .description = "The program parallelises the work itself, not through a library, and does not "
                    "fix its number of threads.",
     .settings =
         {{"case", Shape::Text, "This case, which must use several threads, is run again with one.",
           spec::kRequired},
          {"toolchain", Shape::Text,
           "This toolchain runs the program on one thread. The default is `openmp-one-thread`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::own_threads_kind
