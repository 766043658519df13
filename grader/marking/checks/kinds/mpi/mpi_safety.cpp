#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/mpi/judging.hpp"
#include "marking/checks/mpi/wait_chain.hpp"

namespace warpmark::checks::mpi_safety_kind {
namespace {

using mpi::Mishap;
using mpi::Operation;
using mpi::Section;

Observation observe(const Section& section, const Mishap& mishap) {
  const mpi::Call& call = section.calls[mishap.call];
  const mpi::Call& owner = section.calls[mishap.other_call];
  if (mishap.kind == Mishap::Error) {
    return {.code = "mpi-error",
            .message = fmt::format("{} fails on rank {}: {}.", call.name, mishap.rank, mishap.text),
            .where = call.where};
  }
  if (mishap.kind == Mishap::EarlyUse) {
    const bool has_line = mishap.used_at.line > 0;
    return {.code = "buffer-in-use",
            .message = fmt::format("rank {} {} the buffer of {} before {} has completed it.",
                                   mishap.rank, mishap.text, describe(owner), describe(call)),
            .where = has_line ? mishap.used_at : owner.where,
            .other = has_line ? owner.where : call.where,
            .hint = mishap.text == "frees"
                        ? "Declare the buffer where it lives until the wait."
                        : "What is received is there only after the wait for that very request."};
  }
  if (mishap.kind == Mishap::ChangedBuffer) {
    return {.code = "buffer-in-use",
            .message = fmt::format("rank {} changes the buffer of {} before {} has completed it.",
                                   mishap.rank, owner.name, describe(call)),
            .where = owner.where,
            .other = call.where};
  }
  return {
      .code = "buffer-in-use",
      .message = mishap.call == mishap.other_call
                     ? fmt::format("rank {} gives {} buffers that overlap.", mishap.rank, call.name)
                     : fmt::format("rank {} gives {} a buffer that {} is still using.", mishap.rank,
                                   call.name, describe(owner)),
      .where = call.where,
      .other = owner.where == call.where ? trace::SourceLine{} : owner.where};
}

/// A stall is a false alarm if the tracer timed out on a message that has both its ends.
bool was_false_alarm(const Section& section) {
  return std::ranges::any_of(section.stalls, [&](const mpi::Stall& stall) {
    return std::ranges::any_of(stall.operations, [&](int index) {
      const Operation& operation = section.operations[index];
      return operation.kind != Operation::Collective && operation.match != mpi::kNone;
    });
  });
}

Observation observe_deadlock(const Section& section) {
  if (was_false_alarm(section)) {
    return {.code = "deadlock",
            .message = "MPI did not deliver a message in the time that the tracer gives it.",
            .kind = Observation::NotRun};
  }
  const mpi::WaitChain chain =
      explain(section, {section.stalls, std::vector<bool>(section.operations.size(), true)});
  return {.code = "deadlock",
          .message = fmt::format("the program never ends: {}.", chain.text),
          .where = chain.where,
          .other = chain.other};
}

void find_hidden_deadlock(const Section& section, std::vector<Observation>& found) {
  const mpi::Deadlock deadlock = replay_without_buffering(section);
  if (deadlock.stalls.empty()) return;
  const mpi::WaitChain chain = explain(section, deadlock);
  found.push_back(
      {.code = "hidden-deadlock",
       .message = fmt::format(
           "the program {} only because MPI buffered its messages. Without that, {}.{}",
           deadlock.is_certain ? "ends" : "may end", chain.text,
           deadlock.is_certain ? "" : " But its polls or wildcards might lead it another way."),
       .where = chain.where,
       .kind = deadlock.is_certain ? Observation::Fault : Observation::Undecided,
       .follows_from = mpi::root_cause_codes(),
       .other = chain.other});
}

void find_open_requests(const Section& section, std::vector<Observation>& found) {
  for (const Operation& operation : section.operations) {
    if (operation.fate != Operation::Open || operation.kind == Operation::Probe) continue;
    const mpi::Call& call = section.call_of(operation);
    if (operation.kind == Operation::Receive && operation.match != mpi::kNone) {
      found.push_back({.code = "message-not-awaited",
                       .message = fmt::format(
                           "rank {} never waits for its {}, so the message from rank {} "
                           "does not reach its buffer.",
                           operation.rank, call.name, section.operations[operation.match].rank),
                       .where = call.where});
      continue;
    }
    found.push_back({.code = "request-not-completed",
                     .message = fmt::format("rank {} never completes the request of its {}.",
                                            operation.rank, call.name),
                     .where = call.where,
                     .follows_from = mpi::root_cause_codes()});
  }
}

/// A peer outside the section can be named only through a communicator other than the harness's.
std::optional<Observation> observe_outsider(const Section& section) {
  for (const Operation& operation : section.operations) {
    if (operation.peer < section.size) continue;
    const mpi::Call& call = section.call_of(operation);
    return Observation{
        .code = "mpi-error",
        .message = fmt::format("rank {}'s {} names rank {} of MPI_COMM_WORLD, which is not in the "
                               "communicator that it was given.",
                               operation.rank, call.name, operation.peer),
        .where = call.where};
  }
  return std::nullopt;
}

void judge(const Trial& /*trial*/, const Section& section, std::vector<Observation>& found) {
  if (const auto outsider = observe_outsider(section)) return found.push_back(*outsider);
  for (const Mishap& mishap : section.mishaps) {
    found.push_back(observe(section, mishap));
    if (mishap.kind == Mishap::Error) continue;
    found.back().follows_from = mpi::root_cause_codes();
    // An early read causes a wrong result, and does not follow from one.
    if (mishap.kind == Mishap::EarlyUse) std::erase(found.back().follows_from, "wrong-result");
  }
  if (!section.stalls.empty()) found.push_back(observe_deadlock(section));
  if (!section.is_whole()) return;
  find_open_requests(section, found);
  find_hidden_deadlock(section, found);
}

ProgramCheck make(const Setup& /*setup*/) {
  return mpi::check_sections({"deadlock", "hidden-deadlock", "mpi-error", "message-not-awaited",
                              "request-not-completed", "buffer-in-use"},
                             judge);
}

const Registration kKind(
    {.name = "mpi-safety",
     .description =
         "The program has no deadlock, even one that buffering hides. It makes no call that MPI "
         "refuses, leaves no request open, and uses no buffer while MPI owns it.",
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::mpi_safety_kind
