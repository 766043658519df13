#include <algorithm>
#include <list>
#include <tuple>

#include "marking/checks/mpi/record.hpp"

namespace warpmark::checks::mpi {
namespace {

/// An Inbox holds the unmatched messages to one rank, each sender's in the order of sending.
class Inbox {
 public:
  Inbox(Section& section, int rank) : operations_(section.operations), rank_(rank) {
    for (size_t i = 0; i < operations_.size(); ++i) {
      const Operation& send = operations_[i];
      if (send.is_send() && send.peer == rank && send.fate != Operation::Cancelled)
        by_sender_[send.rank].push_back(static_cast<int>(i));
    }
  }

  void match(int index) {
    Operation& wanted = operations_[index];
    if (wanted.fate == Operation::Cancelled) return;
    const bool is_known = wanted.fate == Operation::Done;
    const bool is_guess = !is_known && (wanted.peer == kAny || wanted.tag == kAny);
    for (auto& [sender, sends] : by_sender_) {
      const int asked = is_known ? wanted.source : wanted.peer;
      if (asked != kAny && asked != sender) continue;
      const auto found = std::ranges::find_if(sends, [&](int send) {
        return wanted.accepts(operations_[send]) &&
               (!is_known || operations_[send].tag == wanted.source_tag);
      });
      if (found == sends.end() || (is_guess && is_reserved(operations_[*found]))) continue;
      wanted.match = *found;
      if (wanted.kind == Operation::Probe) return;
      operations_[*found].match = index;
      sends.erase(found);
      return;
    }
  }

 private:
  /// Returns true if the completed receives need all remaining messages of this sender and tag.
  bool is_reserved(const Operation& send) const {
    int spare = 0;
    for (const Operation& each : operations_) {
      if (each.match != kNone || each.comm != send.comm) continue;
      spare += each.is_send() && each.rank == send.rank && each.peer == rank_ &&
               each.tag == send.tag && each.fate != Operation::Cancelled;
      spare -= each.kind == Operation::Receive && each.rank == rank_ && each.source == send.rank &&
               each.source_tag == send.tag;
    }
    return spare <= 0;
  }

  std::vector<Operation>& operations_;
  int rank_;
  std::map<int, std::list<int>> by_sender_;
};

void match_messages(Section& section, int rank) {
  Inbox inbox(section, rank);
  for (const Step& step : section.steps[rank]) {
    if (step.kind != Step::Post && step.kind != Step::Done) continue;
    // A probe is not queued, so it is matched when it completes and not when it is posted.
    const Operation::Kind due = step.kind == Step::Post ? Operation::Receive : Operation::Probe;
    if (section.operations[step.operations[0]].kind == due) inbox.match(step.operations[0]);
  }
  for (const Stall& stall : section.stalls) {
    for (const int index : stall.operations) {
      if (stall.rank == rank && section.operations[index].kind == Operation::Probe)
        inbox.match(index);
    }
  }
}

/// The members of a communicator must make the same collective calls in the same order.
void match_collectives(Section& section) {
  std::map<std::pair<uint64_t, int>, int> made;
  std::map<std::tuple<uint64_t, int, std::string>, int> meetings;
  for (size_t i = 0; i < section.operations.size(); ++i) {
    Operation& operation = section.operations[i];
    if (operation.kind != Operation::Collective) continue;
    const auto [meeting, is_new] = meetings.try_emplace(
        {operation.comm, made[{operation.comm, operation.rank}]++, section.call_of(operation).name},
        static_cast<int>(section.meetings.size()));
    if (is_new) section.meetings.emplace_back();
    section.meetings[operation.match = meeting->second].push_back(static_cast<int>(i));
  }
}

}  // namespace

bool Operation::accepts(const Operation& send) const {
  return send.is_send() && send.comm == comm && send.peer == rank &&
         (peer == kAny || peer == send.rank) && (tag == kAny || tag == send.tag);
}

void match(Section& section) {
  for (size_t rank = 0; rank < section.steps.size(); ++rank)
    match_messages(section, static_cast<int>(rank));
  match_collectives(section);
}

}  // namespace warpmark::checks::mpi
