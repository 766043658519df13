// Calls that would do the student's work.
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
      // The calls are there even where the messages could not be followed.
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
        // A lesser rule gives way to the main one, and to what breaking it may lead to.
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
const Registration kKind({.name = "mpi-calls",
                          .description = "Forbids MPI calls.",
                          .settings = {{"forbid", spec::list_of(Shape::Text),
                                        "Calls such as MPI_Sendrecv, MPI_COMM_WORLD as an "
                                        "argument, or the families collectives (with barriers), "
                                        "barriers, communicators, one-sided and point-to-point.",
                                        spec::kRequired},
                                       {"except", spec::list_of(Shape::Text),
                                        "Those of them that are allowed."},
                                       {"code", Shape::Text, "In place of forbidden-call."}},
                          .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::mpi_calls_kind
