#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "marking/checks/comparison.hpp"
#include "marking/checks/further_runs.hpp"
#include "marking/checks/reported.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "support/text.hpp"

namespace warpmark::checks::command_order_kind {
namespace {

struct Command {
  std::string noun;
  trace::SourceLine where;

  std::string describe() const {
    return "the " + noun + (where.line > 0 ? fmt::format(" at {}:{}", where.file, where.line) : "");
  }
};

/// Parses the lines "VERB | NOUN FRAME... | ..." of execution/tracers/opencl/schedule.hpp.
std::vector<std::vector<Command>> commands_that(const std::string& verb, const evidence::Run& run) {
  std::vector<std::vector<Command>> found;
  for (const std::string& line : split(report_of(run, "addresses-order"), '\n')) {
    const std::vector<std::string> fields = split(line, '|');
    if (fields.size() < 2 || trim(fields[0]) != verb) continue;
    std::vector<Command>& commands = found.emplace_back(fields.size() - 1);
    for (size_t i = 0; i < commands.size(); ++i) {
      for (const std::string& word : split_words(fields[i + 1])) {
        if (commands[i].noun.empty()) {
          commands[i].noun = printable(word, 20);
        } else if (commands[i].where.line == 0) {
          commands[i].where = run.line_at(std::strtoull(word.c_str(), nullptr, 16));
        }
      }
    }
  }
  return found;
}

/// Some commands may rightly be in any order, so the first few suspects are all named.
void name_missing_wait(const evidence::Run& run, Observation& race) {
  constexpr size_t kMostNamed = 3;
  std::vector<std::string> suspects;
  const auto suspect = [&](const std::vector<Command>& commands, const std::string& what,
                           const char* hint) {
    if (suspects.size() == kMostNamed || std::ranges::count(suspects, what) > 0) return;
    suspects.push_back(what);
    if (suspects.size() > 1) return;
    race.where = commands.front().where;
    if (commands.back().where != race.where) race.other = commands.back().where;
    race.hint = hint;
  };
  for (const auto& pair : commands_that("overtook", run)) {
    suspect(pair,
            fmt::format("{} runs before {}, which was enqueued earlier", pair.front().describe(),
                        pair.back().describe()),
            "Only an in-order queue keeps its commands in order. In any other, and between two "
            "queues, give the later command the earlier one's event to wait for.");
  }
  for (const auto& upload : commands_that("changed", run)) {
    suspect(upload, "the host changes or frees the source of " + upload.front().describe(),
            "An upload that does not block reads its source later. Wait for it before you change "
            "or free that memory.");
  }
  auto early = commands_that("returned", run);
  std::erase_if(early, [](const std::vector<Command>& commands) {
    return commands[0].noun == "unmap" || commands[0].noun == "marker" ||
           commands[0].noun == "barrier";
  });
  if (suspects.empty() && !early.empty()) {
    suspect(early.back(), "the host may go on before " + early.back()[0].describe() + " is done",
            "The call only enqueues the command. Wait for its event or its queue before the host "
            "uses that memory, and before you return.");
  }
  race.observed = join(suspects, "; ");
}

bool agrees(const evidence::Run& run, const evidence::Run& standard, const Tolerance& tolerance) {
  if (!run.outcome.succeeded()) return false;
  const auto own = reported_values(run);
  return std::ranges::all_of(reported_values(standard), [&](const auto& report) {
    const auto& [name, wanted] = report;
    if (!own.contains(name) || own.at(name).size() != wanted.size()) return false;
    const Reported& found = own.at(name);
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (found.bits(i) != wanted.bits(i) && !tolerance.admits(found[i], wanted[i])) return false;
    }
    return true;
  });
}

/// A program that is wrong in either order may differ from run to run for other reasons.
bool lacks_wait(const Trial& usual, const evidence::Run& at_once, const Tolerance& tolerance) {
  const evidence::Run& standard = usual.reference ? *usual.reference : at_once;
  return agrees(at_once, standard, tolerance) && !agrees(usual.run, standard, tolerance);
}

ProgramCheck make(const Setup& setup) {
  const std::string toolchain = setup.node["toolchain"].text();
  spec::load_toolchain(toolchain, setup.assignment.folder, setup.part.program->arguments,
                       setup.node);
  const auto judge = [rule = ToleranceRule(setup), name = setup.case_name()](
                         const std::vector<Trial>& trials, std::vector<Observation>& observations) {
    const Trial* usual = trial_of(trials, name, false);
    const Trial* at_once = trial_of(trials, name, true);
    if (!usual || !at_once || !lacks_wait(*usual, at_once->run, rule.in(usual->arguments, 1)))
      return;
    Observation race{.trial = usual,
                     .code = "data-race",
                     .message = fmt::format("A wait is missing: in {}, the result depends on when "
                                            "the commands run.",
                                            usual->describe()),
                     .follows_from = {"barrier-divergence", "out-of-bounds"}};
    name_missing_wait(usual->run, race);
    observations.push_back(race);
  };
  return {.codes = {"data-race"}, .judge = judge, .extra_runs = {{toolchain, setup.case_name()}}};
}

using spec::Shape;

const Registration kKind(
    {.name = "command-order",
     .description = "An OpenCL or SYCL program's result does not depend on when its commands run. "
                    "The finding names the missing wait.",
     .settings =
         {{"case", Shape::Text,
           "This case is run again with `toolchain`, and the results are compared.",
           spec::kRequired},
          {"toolchain", Shape::Text,
           "This toolchain runs each command as soon as it is enqueued, as `opencl-at-once` does.",
           spec::kRequired},
          {"tolerance", Shape::Expression,
           "A number may differ from the expected value by this share of it. The default is 1e-5."},
          {"absolute", Shape::Expression,
           "This absolute error is allowed on top of `tolerance`, for values near zero. The "
           "default is 0."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::command_order_kind
