#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/comparison.hpp"
#include "marking/checks/kernel_totals.hpp"
#include "support/text.hpp"

namespace warpmark::checks::kernel_rules_kind {
namespace {

using trace::Movement;

/// Tiling both factors stages all loads in shared memory, and tiling one stages at most half.
constexpr double kLeastStaged = 0.6;
constexpr double kLeastReuse = 1.5;
/// Below this share of the loads from global memory, shared memory plays no part in the work.
constexpr double kTokenUse = 0.1;
/// These limits apply to the share of exchanged values that are combined serially. That share is
/// about 1/16 in a tree of 32 threads, and a half or more without a tree.
constexpr double kMostSerialInTree = 0.27;
constexpr double kSurelySerial = 0.45;
/// A tree reads each value that is handed on once or twice.
constexpr double kMostReadsInTree = 16;

double moved(const KernelTotals& totals, double Movement::*figure) {
  double bytes = 0;
  for (const trace::Profile* profile : totals.profiles) bytes += profile->movement.*figure;
  return bytes;
}

std::string in_bytes(double bytes) { return models::to_string({bytes, models::kBytes}, 3); }

std::optional<Observation> judge_tiles(KernelTotals totals) {
  // A kernel that only pads or transposes a matrix needs no tiles.
  std::erase_if(totals.profiles, [](const trace::Profile* profile) {
    return profile->single_flops + profile->double_flops == 0;
  });
  if (totals.profiles.empty()) totals.profiles = {totals.longest_profile};
  const double loaded = moved(totals, &Movement::global_loads);
  const double staged = moved(totals, &Movement::shared_stores);
  const double used = moved(totals, &Movement::shared_loads);
  if (staged >= kLeastStaged * loaded && used >= kLeastReuse * staged) return std::nullopt;
  const bool is_sure = used < kTokenUse * loaded;
  return Observation{
      .code = "not-tiled",
      .message = is_sure ? "The kernels take their operands from global memory, not from tiles."
                         : "The kernels use shared memory, but not for tiles of all their inputs.",
      .where = totals.worst_line([](const trace::Counters& line) { return line.loads.requests; }),
      .expected = "what is loaded goes into shared memory, and is read there several times",
      .observed = fmt::format("{} loaded; {} written to shared memory, and {} read from it",
                              in_bytes(loaded), in_bytes(staged), in_bytes(used)),
      .kind = is_sure ? Observation::Fault : Observation::Undecided};
}

std::optional<Observation> judge_tree(const KernelTotals& totals) {
  const double atomics = moved(totals, &Movement::atomics);
  const double serial = atomics + moved(totals, &Movement::lone_loads);
  const double shuffles = moved(totals, &Movement::shuffles);
  const double reads = moved(totals, &Movement::shared_loads);
  const double handed_on = atomics + shuffles + moved(totals, &Movement::shared_stores) +
                           moved(totals, &Movement::global_stores);
  const bool cooperates =
      shuffles + reads > 0 ||
      std::ranges::any_of(totals.profiles, [](auto* each) { return each->movement.has_barrier; });
  if (cooperates && serial <= kMostSerialInTree * handed_on &&
      reads <= kMostReadsInTree * handed_on)
    return std::nullopt;
  Observation observation{
      .code = "no-tree",
      .message = "No tree can be seen in which the threads of a block combine their values.",
      .where = totals.where,
      .kind = Observation::Undecided};
  // In a block of fewer than 32 threads, a tree has too few steps to be recognised.
  if (serial > kSurelySerial * handed_on &&
      (trace::volume(totals.longest->block) >= 32 || !cooperates)) {
    observation.kind = Observation::Fault;
    observation.message =
        fmt::format("The threads' values are combined one after the other, {}, and not in a tree.",
                    2 * atomics > serial ? "by an atomic for each" : "by a single thread");
  }
  return observation;
}

class KernelRules {
 public:
  explicit KernelRules(const Setup& setup)
      : forbidden_(setup.node.texts_of("forbid")),
        wants_tiles_(setup.node.flag("shared_tiles", false)),
        wants_tree_(setup.node.flag("tree", false)),
        case_(setup.case_name()),
        causes_(causes_in(setup)) {
    if (setup.part.program->is_on_host())
      setup.node.fail("this check needs a GPU. Give the program a `machine`.");
    if (!forbidden_.empty()) codes.emplace_back("forbidden-library");
    if (wants_tiles_) codes.emplace_back("not-tiled");
    if (wants_tree_) codes.emplace_back("no-tree");
    if (codes.empty())
      setup.node.fail("this check sets no rule. Give forbid, shared_tiles or tree.");
    if ((wants_tiles_ || wants_tree_) && case_.empty())
      setup.node.fail("a method shows only in a case with many blocks. Name one under `case`.");
    causes_.emplace_back("forbidden-library");
  }

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    for (const Trial& trial : trials) {
      if (trial.is_timed) continue;
      if (!has_counters(trial.run)) {
        observe_no_counters(trial, codes, observations);
        continue;
      }
      const KernelTotals totals(trial.run);
      judge_libraries(trial, observations);
      if (trial.test_case.name != case_ || !totals.longest || totals.was_cut_short) continue;
      if (wants_tiles_) add(trial, judge_tiles(totals), observations);
      if (wants_tree_) add(trial, judge_tree(totals), observations);
    }
  }

  std::vector<std::string> codes;

 private:
  void judge_libraries(const Trial& trial, std::vector<Observation>& observations) const {
    const trace::Trace& trace = trial.run.trace;
    for (const trace::Call& call : trace.calls) {
      if (call.profile < 0) continue;
      for (const trace::LibraryUse& use : trace.profiles[call.profile].libraries) {
        const bool is_named = std::ranges::count(forbidden_, lower(use.name)) > 0;
        // Whoever forbids one library will hardly want another to do the work instead.
        const bool is_routine = trace.profiles[call.profile].is_routine;
        if (!is_named && (forbidden_.empty() || !is_routine || !use.does_work)) continue;
        observations.push_back(
            {.trial = &trial,
             .code = "forbidden-library",
             .message =
                 is_routine
                     ? fmt::format("The program calls {}.", trace.launches[call.launch].kernel)
                     : fmt::format("The kernel {} runs code of {}{}.",
                                   trace.launches[call.launch].kernel, use.name,
                                   use.does_work ? "" : ", though perhaps only as a convenience"),
             .where = use.where.line > 0 ? use.where : trace.line_of(call),
             .kind = use.does_work && is_named ? Observation::Fault : Observation::Undecided,
             .keeps_code = true});
      }
    }
  }

  void add(const Trial& trial, std::optional<Observation> observation,
           std::vector<Observation>& observations) const {
    // A marker need not review the method of a program that is wrong anyway.
    const auto explains_doubt = [&](const Observation& other) {
      return (other.kind == Observation::Fault && !other.keeps_code) ||
             (other.kind != Observation::Advice && std::ranges::count(causes_, other.code) > 0);
    };
    if (!observation || (observation->kind == Observation::Undecided &&
                         std::ranges::any_of(observations, explains_doubt)))
      return;
    observation->trial = &trial;
    observation->follows_from = causes_;
    observation->keeps_code = true;
    observations.push_back(*observation);
  }

  std::vector<std::string> forbidden_;
  bool wants_tiles_;
  bool wants_tree_;
  std::string case_;
  std::vector<std::string> causes_;
};

ProgramCheck make(const Setup& setup) {
  const KernelRules check(setup);
  return {check.codes, check};
}

using spec::Shape;

const Registration kKind(
    {.name = "kernel-rules",
     .description = "The kernels use the required method and no forbidden library.",
     .settings =
         {{"forbid", spec::list_of(spec::one_of({"cub", "thrust", "cublas", "cufft"})),
           "No kernel may run code from these libraries. A call of cuBLAS or cuFFT that is not "
           "listed goes to review."},
          {"shared_tiles", Shape::Flag,
           "If true, the operands must come from tiles in shared memory. The default is false."},
          {"tree", Shape::Flag,
           "If true, the threads of a block must combine their values in a tree. The default is "
           "false."},
          {"case", Shape::Text,
           "`shared_tiles` and `tree` need this case, in which they are judged. It should have "
           "many blocks."},
          causes_setting()},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::kernel_rules_kind
