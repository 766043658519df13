#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/incidents.hpp"
#include "marking/checks/registry.hpp"
#include "marking/checks/remarks.hpp"
#include "support/text.hpp"

namespace warpmark::checks::safe_kernels_kind {
namespace {

/// These two are only remarks of `warpmark run`, and cost credits only if `codes` lists them.
constexpr const char* kLockStep = "lock-step";
constexpr const char* kLeak = "leak";

void observe(const Trial& trial, const std::vector<std::string>& codes,
             std::vector<Observation>& observations) {
  std::vector<Incident> incidents = incidents_of(trial.run);
  for (Incident& remark : remarks_on(trial.run)) {
    if (remark.code == kLockStep) remark.follows_from = "data-race";
    if (remark.code == kLockStep || (remark.code == kLeak && std::ranges::count(codes, kLeak) > 0))
      incidents.push_back(remark);
  }
  for (const Incident& incident : incidents) {
    Observation observation = observation_of(trial, incident);
    observation.keeps_code = incident.code == kLockStep || incident.code == kLeak;
    if (std::ranges::count(codes, incident.code) == 0) observation.kind = Observation::Advice;
    // A program that checks itself gives up when its kernel has gone wrong.
    if (incident.code == "crashed" && !incident.fault)
      observation.follows_from = {"barrier-divergence", "data-race", "misaligned", "out-of-bounds",
                                  "uninitialized-read"};
    observations.push_back(observation);
  }
}

ProgramCheck make(const Setup& setup) {
  std::vector<std::string> known = incident_codes();
  known.insert(known.end(), {kLockStep, kLeak});
  std::vector<std::string> codes;
  for (const spec::Node& code : setup.node.items_of("codes")) {
    if (std::ranges::count(known, code.text()) == 0)
      code.fail(fmt::format("a run cannot find '{}'.{}", code.text(), suggest(code.text(), known)));
    codes.push_back(code.text());
  }
  if (codes.empty()) codes = incident_codes();
  return {codes, [codes](const std::vector<Trial>& trials, std::vector<Observation>& observations) {
            for (const Trial& trial : trials) observe(trial, codes, observations);
          }};
}

const Registration kKind(
    {.name = "safe-kernels",
     .description =
         "The program has no races, stray accesses, uninitialised reads, crashes or endless loops.",
     .settings = {{"codes", spec::list_of(spec::Shape::Text),
                   "Only findings with these codes cost credits. By default all that a run can "
                   "find do, except `lock-step` and `leak`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::safe_kernels_kind
