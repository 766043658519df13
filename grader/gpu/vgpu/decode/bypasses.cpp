#include "gpu/vgpu/decode/bypasses.hpp"

#include <utility>

namespace warpmark::vgpu {
namespace {

/// The search visits at most this many blocks, so that huge functions are decoded quickly too.
constexpr size_t kMostVisits = 20'000'000;

bool has_effect(const Op& op) {
  const bool writes = op.access != AccessKind::Load && op.space != ptx::Space::Local;
  return writes || op.control == Control::Barrier || op.control == Control::Call;
}

class BypassFinder {
 public:
  BypassFinder(const Flow& flow, const std::vector<PlacedBlock>& placed, const Kernel& kernel)
      : flow_(flow), barriers_(placed.size()), has_effect_(placed.size()), seen_(placed.size()) {
    for (size_t block = 0; block < placed.size(); ++block) {
      for (uint32_t i = placed[block].begin; i < placed[block].end; ++i) {
        const Op& op = kernel.ops[i];
        if (op.control == Control::Barrier || op.control == Control::Call)
          barriers_[block].push_back(i);
        if (has_effect(op)) has_effect_[block] = true;
      }
    }
  }

  std::vector<uint32_t> barriers_between(size_t from, size_t join) {
    std::vector<uint32_t> found;
    search(from, join, [&](size_t block) {
      found.insert(found.end(), barriers_[block].begin(), barriers_[block].end());
      return false;
    });
    return found;
  }

  bool leads_to_effect(size_t from) {
    return search(from, Flow::kNone, [&](size_t block) -> bool { return has_effect_[block]; });
  }

 private:
  template <class Found>
  bool search(size_t from, size_t stop, Found found) {
    ++search_;
    for (std::vector<size_t> pending{from}; !pending.empty() && ++visits_ < kMostVisits;) {
      const size_t block = pending.back();
      pending.pop_back();
      if (block == stop || block == Flow::kNone || std::exchange(seen_[block], search_) == search_)
        continue;
      if (found(block)) return true;
      pending.insert(pending.end(), {flow_.blocks[block].taken, flow_.blocks[block].next});
    }
    return false;
  }

  const Flow& flow_;
  std::vector<std::vector<uint32_t>> barriers_;
  std::vector<bool> has_effect_;
  std::vector<size_t> seen_;
  size_t search_ = 0;
  size_t visits_ = 0;
};

}  // namespace

void find_bypasses(const Flow& flow, const std::vector<PlacedBlock>& placed, Kernel& kernel) {
  BypassFinder finder(flow, placed, kernel);
  const std::vector<size_t> joins = flow.joins();
  for (size_t i = 0; i < placed.size(); ++i) {
    const Flow::Block& block = flow.blocks[i];
    if (block.taken == Flow::kNone || joins[i] == Flow::kNone) continue;
    const size_t straight = placed[i].target == block.taken ? block.next : block.taken;
    const std::vector<uint32_t> if_taken = finder.barriers_between(placed[i].target, joins[i]);
    const std::vector<uint32_t> if_not = finder.barriers_between(straight, joins[i]);
    if (if_taken.empty() == if_not.empty() || !finder.leads_to_effect(joins[i])) continue;
    kernel.bypasses.emplace(placed[i].branch,
                            Bypass{if_taken.empty(), if_taken.empty() ? if_not : if_taken});
    kernel.ops[placed[i].branch].may_bypass_barrier = true;
  }
}

}  // namespace warpmark::vgpu
