// Overlap is judged by the order of events and not by time.
#include <fmt/format.h>

#include "marking/checks/mpi/judging.hpp"
#include "marking/checks/mpi/rounds.hpp"

namespace warpmark::checks::mpi_overlap_kind {
namespace {

using mpi::Operation;
using mpi::Section;
using mpi::Step;

struct Overlap {
  int64_t work = 0;
  int64_t overlapped = 0;
  /// These are the first message that overlapped no work, and the call that completed it.
  const Operation* bare = nullptr;
  int bare_until = 0;
  /// This is the last call that completed a message, or 0 if there is none.
  int last_wait = 0;
};

Overlap overlap_of(const Section& section, const std::vector<Step>& steps) {
  Overlap overlap;
  // Each message in flight maps to the work that was done before it started.
  std::map<int, int64_t> under_way;
  const auto complete = [&](int index, int call) {
    const auto found = under_way.find(index);
    if (found == under_way.end()) return;
    if (found->second == overlap.work && !overlap.bare) {
      overlap.bare = &section.operations[index];
      overlap.bare_until = call;
    }
    overlap.last_wait = call;
    under_way.erase(found);
  };
  // A buffered send returns at once, and travels until its buffer is detached.
  std::vector<int> buffered;
  for (const Step& step : steps) {
    if (step.kind == Step::Work) {
      overlap.work += step.work;
      if (!under_way.empty()) overlap.overlapped += step.work;
    } else if (step.kind == Step::Post) {
      const Operation& operation = section.operations[step.operations[0]];
      const int partner = partner_of(section, operation);
      if (partner != mpi::kNone && partner != operation.rank)
        under_way[step.operations[0]] = overlap.work;
    } else if (step.kind == Step::Detach) {
      for (const int index : buffered) complete(index, step.call);
    } else if (step.kind == Step::Done) {
      if (section.operations[step.operations[0]].kind == Operation::BufferedSend) {
        buffered.push_back(step.operations[0]);
      } else {
        complete(step.operations[0], step.call);
      }
    }
  }
  return overlap;
}

Observation observe_bare(const Section& section, const Overlap& overlap) {
  const Operation& message = *overlap.bare;
  const mpi::Call& call = section.call_of(message);
  const mpi::Call& until = section.calls[overlap.bare_until];
  const bool blocks = message.call == overlap.bare_until;
  return {.message = fmt::format("rank {} computes nothing while its message {} rank {} travels.",
                                 message.rank, message.is_send() ? "to" : "from",
                                 partner_of(section, message)),
          .where = call.where,
          .expected = "work between the start of each message and its completion",
          .observed = blocks ? call.name + " returns only when it is complete"
                             : fmt::format("none between {} and {}", call.name, describe(until)),
          .other = blocks ? trace::SourceLine{} : until.where};
}

std::optional<Observation> judge_rank(const Section& section, size_t rank, double least_share) {
  const Overlap overlap = overlap_of(section, section.steps[rank]);
  if (overlap.bare) return observe_bare(section, overlap);
  if (overlap.last_wait == 0 || overlap.work == 0) return std::nullopt;
  const double share = static_cast<double>(overlap.overlapped) / static_cast<double>(overlap.work);
  if (share >= least_share) return std::nullopt;
  return Observation{
      .message = fmt::format("rank {} does too much of its work while no message travels.", rank),
      .where = section.calls[overlap.last_wait].where,
      .expected = fmt::format("at least {:.0f} % of it beside the messages", 100 * least_share),
      .observed = fmt::format("{} of {} units", overlap.overlapped, overlap.work)};
}

ProgramCheck make(const Setup& setup) {
  const mpi::Limit limit(setup, "least_share", models::kNumber);
  const auto judge = [limit](const Trial& trial, const Section& section,
                             std::vector<Observation>& found) {
    const double least_share = limit.in(trial, section).value_or(0);
    if (!section.is_whole() || least_share <= 0) return;
    for (size_t rank = 0; rank < section.steps.size(); ++rank) {
      std::optional<Observation> observation = judge_rank(section, rank, least_share);
      if (!observation) continue;
      observation->code = "no-overlap";
      observation->follows_from = mpi::root_cause_codes();
      return found.push_back(*observation);
    }
  };
  return mpi::check_sections({"no-overlap"}, judge);
}

const Registration kKind(
    {.name = "mpi-overlap",
     .description = "Each rank computes while its messages are in flight.",
     .settings = {{"least_share", spec::Shape::Expression,
                   "At least this share of each rank's recorded work must overlap its messages. A "
                   "section for which the share is 0 or less is not judged.",
                   spec::kRequired},
                  mpi::Limit::values_key()},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::mpi_overlap_kind
