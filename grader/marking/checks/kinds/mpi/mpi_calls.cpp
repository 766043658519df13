#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/mpi/judging.hpp"
#include "support/text.hpp"

namespace warpmark::checks::mpi_calls_kind {
namespace {

using Names = std::vector<std::string>;

Names read_names(const spec::Node& check, const std::string& key) {
  static const Names families{"barriers", "collectives", "communicators", "one-sided",
                              "point-to-point"};
  for (const spec::Node& name : check.items_of(key)) {
    if (!name.text().starts_with("MPI_") && std::ranges::count(families, name.text()) == 0) {
      name.fail(fmt::format("'{}' is neither a call such as MPI_Sendrecv nor a family of calls.{}",
                            name.text(), suggest(name.text(), families)));
    }
  }
  return check.texts_of(key);
}

bool covers(const Names& names, const mpi::Call& call) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return name == call.name || name == call.family ||
           (name == "collectives" && call.family == "barriers");
  });
}

struct Rule {
  Names forbidden;
  Names excepted;
  std::string code;

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    for (const Trial& trial : trials) {
      // The calls are recorded even where the messages could not be followed.
      for (const mpi::Section& section : mpi::record_of(trial).sections) {
        const auto call = std::ranges::find_if(section.calls, [&](const mpi::Call& each) {
          return covers(forbidden, each) && !covers(excepted, each);
        });
        if (call == section.calls.end()) continue;
        observations.push_back(
            {&trial, code,
             fmt::format("{}, the program {} {}, which is not allowed here.", section.describe(),
                         call->family == "argument" ? "uses" : "calls", call->name),
             call->where});
        // A lesser rule yields to forbidden-call, and to what a forbidden call may cause.
        if (code != "forbidden-call")
          observations.back().follows_from = {"deadlock", "forbidden-call", "mpi-error"};
      }
    }
  }
};

ProgramCheck make(const Setup& setup) {
  const Rule rule{read_names(setup.node, "forbid"), read_names(setup.node, "except"),
                  setup.node.text_or("code", "forbidden-call")};
  return {{rule.code}, rule};
}

using spec::Shape;
const Registration kKind(
    {.name = "mpi-calls",
     .description = "The program makes no forbidden MPI call.",
     .settings = {{"forbid", spec::list_of(Shape::Text),
                   "Each entry forbids a call such as `MPI_Sendrecv`, the argument "
                   "`MPI_COMM_WORLD`, or a family: `collectives` (which includes barriers), "
                   "`barriers`, `communicators`, `one-sided` or `point-to-point`.",
                   spec::kRequired},
                  {"except", spec::list_of(Shape::Text),
                   "These calls or families are allowed even if `forbid` covers them."},
                  {"code", Shape::Text,
                   "The finding gets this code. The default is `forbidden-call`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::mpi_calls_kind
