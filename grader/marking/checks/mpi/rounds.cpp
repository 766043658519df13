#include "marking/checks/mpi/rounds.hpp"

#include <algorithm>

namespace warpmark::checks::mpi {
namespace {

struct Chain {
  int rounds = 0;
  /// This operation is the chain's link in the previous round.
  int before = kNone;
};

class Rounds {
 public:
  explicit Rounds(const Section& section)
      : section_(section),
        chains_(section.operations.size()),
        latest_(section.steps.size()),
        next_(section.steps.size()) {
    for (bool moved = true; moved;) {
      moved = false;
      for (size_t rank = 0; rank < next_.size(); ++rank) {
        const std::vector<Step>& steps = section.steps[rank];
        for (; next_[rank] < steps.size() && take(steps[next_[rank]]); ++next_[rank]) moved = true;
      }
    }
  }

  std::vector<const Operation*> longest() const {
    std::vector<const Operation*> chain;
    const auto last = std::ranges::max_element(chains_, {}, &Chain::rounds);
    if (last == chains_.end() || last->rounds == 0) return chain;
    // The walk is bounded by the count, since a damaged record could make the chain a loop.
    int index = static_cast<int>(last - chains_.begin());
    for (int left = last->rounds; left > 0 && index != kNone; --left, index = chains_[index].before)
      chain.push_back(&section_.operations[index]);
    std::ranges::reverse(chain);
    return chain;
  }

 private:
  /// Returns false while the step needs a message that has not been sent yet.
  bool take(const Step& step) {
    if (step.kind != Step::Post && step.kind != Step::Done) return true;
    const int index = step.operations[0];
    const Operation& operation = section_.operations[index];
    const int partner = partner_of(section_, operation);
    if (partner == kNone || partner == operation.rank) return true;
    std::map<int, int>& latest = latest_[operation.rank];
    Chain& chain = chains_[index];
    if (step.kind == Step::Post) {
      chain.rounds = 1;
      for (const auto& [other, done] : latest) {
        const Chain longer =
            other == partner ? chains_[done] : Chain{chains_[done].rounds + 1, done};
        if (longer.rounds > chain.rounds) chain = longer;
      }
      return true;
    }
    if (!operation.is_send()) {
      const Chain& sent = chains_[operation.match];
      if (sent.rounds == 0) return false;
      if (sent.rounds > chain.rounds) chain = sent;
    }
    int& done = latest.try_emplace(partner, index).first->second;
    if (chain.rounds > chains_[done].rounds) done = index;
    return true;
  }

  const Section& section_;
  std::vector<Chain> chains_;
  /// Each rank keeps, per partner, its completed operation with the longest chain.
  std::vector<std::map<int, int>> latest_;
  std::vector<size_t> next_;
};

}  // namespace

int partner_of(const Section& section, const Operation& operation) {
  if (operation.fate == Operation::Cancelled) return kNone;
  if (operation.is_send()) return operation.peer;
  const bool is_matched = operation.kind == Operation::Receive && operation.match != kNone;
  return is_matched ? section.operations[operation.match].rank : kNone;
}

std::vector<const Operation*> longest_chain(const Section& section) {
  return Rounds(section).longest();
}

}  // namespace warpmark::checks::mpi
