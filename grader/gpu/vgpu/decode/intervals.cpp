#include "gpu/vgpu/decode/intervals.hpp"

#include <numeric>

namespace warpmark::vgpu {
namespace {

/// An interval is a set of operations that may run between the same two barriers.
class Intervals {
 public:
  explicit Intervals(size_t operations) : parents_(operations + 1) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  size_t of(size_t op) {
    while (parents_[op] != op) op = parents_[op] = parents_[parents_[op]];
    return op;
  }
  void join(size_t one, size_t other) { parents_[of(one)] = of(other); }

 private:
  std::vector<size_t> parents_;
};

bool ends_interval(const Op& op) {
  return op.syncs_block && op.immediate == kAlignedBarrier && op.guard == kTrueSlot &&
         op.guard_flip == 0;
}

}  // namespace

void find_undisturbed_accesses(Kernel& kernel) {
  // Threads that meet at different barriers are in different intervals.
  const auto may_meet_another = [](const Op& op) {
    return op.control == Control::Call ||
           ((op.control == Control::Barrier || op.control == Control::Arrive) &&
            !ends_interval(op));
  };
  if (std::ranges::any_of(kernel.ops, may_meet_another)) return;
  Intervals intervals(kernel.ops.size());
  std::map<size_t, size_t> after_sites;
  for (const Op& op : kernel.ops) {
    if (op.control == Control::Branch) intervals.join(op.index, op.immediate);
    const bool is_unguarded = op.guard == kTrueSlot && op.guard_flip == 0;
    if (ends_interval(op)) {
      intervals.join(
          op.index + 1,
          after_sites.try_emplace(kernel.notes[op.index].site, op.index + 1).first->second);
    } else if (!is_unguarded || (op.control != Control::Branch && op.control != Control::Exit)) {
      intervals.join(op.index, op.index + 1);
    }
  }
  // Loads cannot race with each other, and neither can atomics that signal nothing.
  constexpr uint8_t kLoads = 1;
  constexpr uint8_t kAtomics = 2;
  std::vector<uint8_t> kinds(kernel.ops.size() + 1);
  for (const Op& op : kernel.ops) {
    if (op.bytes == 0 || (op.space != ptx::Space::Shared && op.space != ptx::Space::Generic))
      continue;
    uint8_t& kind = kinds[intervals.of(op.index)];
    if (op.access != AccessKind::Atomic || op.polls || kernel.has_fences) kind |= kLoads;
    if (op.access != AccessKind::Load) kind |= kAtomics;
  }
  for (const Op& op : kernel.ops) {
    AccessNotes& notes = kernel.notes[op.index].access;
    notes.is_undisturbed = op.space == ptx::Space::Shared &&
                           (notes.sharing == Sharing::Plain || op.access == AccessKind::Atomic) &&
                           kinds[intervals.of(op.index)] != (kLoads | kAtomics);
  }
}

}  // namespace warpmark::vgpu
