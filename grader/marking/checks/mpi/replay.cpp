#include "marking/checks/mpi/replay.hpp"

#include <algorithm>
#include <utility>

namespace warpmark::checks::mpi {
namespace {

class Replay {
 public:
  explicit Replay(const Section& section)
      : section_(section), operations_(section.operations), ranks_(section.steps.size()) {
    result_.is_posted.resize(operations_.size());
  }

  Deadlock run() {
    // The replay follows the recorded run for as long as it can.
    for (;;) {
      while (advance_all()) continue;
      if (!match_a_wildcard_anew() && !skip_an_outcome()) break;
      result_.is_certain = false;
    }
    for (size_t rank = 0; rank < ranks_.size(); ++rank) add_stall(static_cast<int>(rank));
    return result_;
  }

 private:
  struct Rank {
    size_t next = 0;
    std::vector<int> buffered;
    /// These completions were skipped while still pending, and must be satisfied by the end.
    std::vector<const Step*> owed;
  };

  const Step* next_step(size_t rank) const {
    const std::vector<Step>& steps = section_.steps[rank];
    return ranks_[rank].next < steps.size() ? &steps[ranks_[rank].next] : nullptr;
  }

  bool has_met(int index) const {
    const Operation& operation = operations_[index];
    if (operation.fate == Operation::Cancelled) return true;
    if (operation.match == kNone) return false;
    if (operation.kind != Operation::Collective) return result_.is_posted[operation.match];
    const std::vector<int>& meeting = section_.meetings[operation.match];
    return meeting.size() == operation.members.size() &&
           std::ranges::all_of(meeting, [&](int each) { return result_.is_posted[each]; });
  }

  std::vector<int> lacking(const Rank& rank, const Step& step) const {
    std::vector<int> open;
    if (step.kind == Step::Post) return open;
    const bool detaches = step.kind == Step::Detach;
    for (const int index : detaches ? rank.buffered : step.operations) {
      const bool is_local = operations_[index].kind == Operation::BufferedSend && !detaches;
      if (!is_local && !has_met(index)) open.push_back(index);
    }
    if (step.kind == Step::WaitAny && open.size() < step.operations.size()) open.clear();
    return open;
  }

  bool advance_all() {
    bool moved = false;
    for (size_t i = 0; i < ranks_.size(); ++i) {
      Rank& rank = ranks_[i];
      for (const Step* step; (step = next_step(i)) && lacking(rank, *step).empty(); ++rank.next) {
        moved = true;
        if (step->kind == Step::Detach) rank.buffered.clear();
        if (step->kind != Step::Post) continue;
        const int index = step->operations[0];
        result_.is_posted[index] = true;
        if (operations_[index].kind == Operation::BufferedSend) rank.buffered.push_back(index);
      }
    }
    return moved;
  }

  bool is_pending(size_t index) const {
    return result_.is_posted[index] && !has_met(static_cast<int>(index));
  }

  bool match_a_wildcard_anew() {
    for (size_t receive = 0; receive < operations_.size(); ++receive) {
      if (operations_[receive].is_send() || operations_[receive].kind == Operation::Collective ||
          operations_[receive].peer != kAny || !is_pending(receive))
        continue;
      for (size_t send = 0; send < operations_.size(); ++send) {
        if (!operations_[receive].accepts(operations_[send]) || !is_pending(send)) continue;
        rematch(static_cast<int>(receive), static_cast<int>(send));
        return true;
      }
    }
    return false;
  }

  void rematch(int receive, int send) {
    const int left_send = std::exchange(operations_[receive].match, send);
    if (operations_[receive].kind == Operation::Probe) return;
    const int left_receive = std::exchange(operations_[send].match, receive);
    const bool fit = left_send != kNone && left_receive != kNone &&
                     operations_[left_receive].accepts(operations_[left_send]);
    if (left_send != kNone) operations_[left_send].match = fit ? left_receive : kNone;
    if (left_receive != kNone) operations_[left_receive].match = fit ? left_send : kNone;
  }

  /// A rank can block at a Done step only after a poll or a wait for any request.
  bool skip_an_outcome() {
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
      const Step* step = next_step(rank);
      if (!step || step->kind != Step::Done) continue;
      ranks_[rank].owed.push_back(step);
      ++ranks_[rank].next;
      return true;
    }
    return false;
  }

  void add_stall(int index) {
    const Rank& rank = ranks_[index];
    for (const Step* step : next_step(index) ? std::vector{next_step(index)} : rank.owed) {
      std::vector<int> open = lacking(rank, *step);
      if (!open.empty()) return result_.stalls.push_back({index, step->call, std::move(open)});
    }
  }

  const Section& section_;
  std::vector<Operation> operations_;
  std::vector<Rank> ranks_;
  Deadlock result_;
};

}  // namespace

Deadlock replay_without_buffering(const Section& section) { return Replay(section).run(); }

}  // namespace warpmark::checks::mpi
