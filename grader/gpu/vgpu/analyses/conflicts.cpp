#include "gpu/vgpu/analyses/conflicts.hpp"

#include <fmt/format.h>

#include <cstring>

#include "gpu/vgpu/run/faults.hpp"

namespace warpmark::vgpu {
namespace {

using trace::Fault;

const char* verb_of(const Op& op) {
  constexpr std::array kVerbs{"read", "wrote", "atomically updated"};
  return kVerbs.at(static_cast<size_t>(op.access));
}

}  // namespace

Conflicts::Conflicts(const Kernel& kernel)
    : kernel_(kernel), watches_flag_(kernel.ops.size()), has_raced_enough_(kernel.ops.size()) {
  const auto is_load = [](const Op& op) { return op.access == AccessKind::Load; };
  for (auto begin = kernel.ops.begin(); begin != kernel.ops.end();) {
    const auto end = std::find_if(begin + 1, kernel.ops.end(),
                                  [](const Op& op) { return op.control != Control::None; });
    const bool run_polls =
        std::any_of(begin, end, [&](const Op& op) { return op.polls && is_load(op); });
    for (; begin != end; ++begin) {
      watches_flag_[begin->index] =
          static_cast<char>(begin->polls || (run_polls && is_load(*begin)));
      has_polls_ |= begin->polls;
      has_locks_ |=
          begin->polls && kernel.notes[begin->index].access.update == AccessNotes::CompareAndSwap;
    }
  }
}

/// The first guess of a compare-and-swap loop, and `if (x > *max) atomicMax(max, x)`, are right
/// whatever they read.
bool Conflicts::is_check_before_update(uint32_t load, uint32_t update) const {
  if (kernel_.ops[load].access != AccessKind::Load) return false;
  const AccessNotes::Update kind = kernel_.notes[update].access.update;
  return kind == AccessNotes::CompareAndSwap ||
         (kind == AccessNotes::Monotone && kernel_.notes[load].access.decides && load < update);
}

std::optional<Fault::Kind> Conflicts::judge(uint32_t earlier_op, uint32_t later_op,
                                            Fault::Reach reach, bool is_flag) const {
  const Sharing earlier = kernel_.notes[earlier_op].access.sharing;
  const Sharing later = kernel_.notes[later_op].access.sharing;
  if (earlier == Sharing::Plain || later == Sharing::Plain) {
    if (is_check_before_update(earlier_op, later_op) ||
        is_check_before_update(later_op, earlier_op))
      return std::nullopt;
    return Fault::DataRace;
  }
  if (reach == Fault::Grid && (earlier == Sharing::BlockAtomic || later == Sharing::BlockAtomic))
    return Fault::DataRace;
  if ((earlier != Sharing::Volatile && later != Sharing::Volatile) || is_flag ||
      watches_flag_[earlier_op] != 0 || watches_flag_[later_op] != 0 ||
      (kernel_.notes[earlier_op].access.in_library && kernel_.notes[later_op].access.in_library))
    return std::nullopt;
  const bool one_loads = kernel_.ops[earlier_op].access == AccessKind::Load ||
                         kernel_.ops[later_op].access == AccessKind::Load;
  if (earlier != later && one_loads) return std::nullopt;
  // These volatile accesses are unordered. In lockstep, only one instruction's lanes can collide.
  return reach == Fault::Warp && earlier_op != later_op ? Fault::LockStep : Fault::DataRace;
}

/// Returns "" where the general advice for a race of that reach fits.
std::string_view Conflicts::hint_for(const Op& earlier, const Op& later, Fault::Reach reach) const {
  const auto either = [&](auto fact, auto value) {
    return kernel_.notes[earlier.index].access.*fact == value ||
           kernel_.notes[later.index].access.*fact == value;
  };
  const auto has_access = [&](AccessKind kind) {
    return earlier.access == kind || later.access == kind;
  };
  if (either(&AccessNotes::async, AccessNotes::Copies)) {
    return "Before data is read, wait for its asynchronous copy, as with __pipeline_wait_prior(), "
           "and then call __syncthreads(). Another barrier must come before its place is refilled.";
  }
  if (reach == Fault::Grid &&
      (earlier.space == ptx::Space::Shared || later.space == ptx::Space::Shared)) {
    return "__syncthreads() holds within one block only. Between the blocks of a cluster, use "
           "cluster.sync().";
  }
  if (reach == Fault::Grid && either(&AccessNotes::sharing, Sharing::BlockAtomic)) {
    return "An atomic with _block or thread_scope_block is atomic among the threads of one block "
           "only. Between blocks, use the one without _block, or thread_scope_device.";
  }
  if (reach == Fault::Grid && has_access(AccessKind::Store) && has_access(AccessKind::Atomic)) {
    return "Blocks run in any order, so this store can wipe out what other blocks have already "
           "added. Set the start value before the launch, with cudaMemset or an earlier kernel, "
           "and let every block use the atomic.";
  }
  if (reach == Fault::Grid && has_polls_ && kernel_.has_block_fences) {
    return "__threadfence_block() orders nothing for another block: use __threadfence(). All who "
           "use the data must wait for the same flag, or take the same lock.";
  }
  if ((has_locks_ && kernel_.has_fences) ||
      (has_polls_ && either(&AccessNotes::sharing, Sharing::Volatile))) {
    return "A flag or a lock guards only what comes before a __threadfence() that comes before it "
           "is set or released; volatile is not enough. All who use the data must take the same "
           "lock.";
  }
  return "";
}

void Conflicts::report(Fault::Kind kind, const Moment& earlier, uint32_t earlier_op, Warp& warp,
                       const Op& op, const Request& request, unsigned lane) {
  const uint64_t block = warp.block->number;
  Fault& fault = record_fault(warp, lane, {op.index, kind, earlier_op}, [&] {
    const Op& other = kernel_.ops[earlier_op];
    const bool both_store = op.access == AccessKind::Store && other.access == AccessKind::Store;
    return fmt::format("{} {} {}, and {} {} {}, with nothing to order the two",
                       name_thread(warp.grid(), block, warp.first_thread + lane), verb_of(op),
                       name_element(kernel_, op, request.region, request.offset_of(lane)),
                       name_thread(warp.grid(), earlier.block, earlier.thread), verb_of(other),
                       both_store ? "another value there" : "it");
  });
  if (const Fault::Reach reach = reach_between(earlier, warp);
      fault.count == 1 || reach > fault.reach) {
    fault.reach = reach;
    if (const auto hint = hint_for(kernel_.ops[earlier_op], op, reach); !hint.empty())
      fault.hint = hint;
  }
  if (kind == Fault::DataRace && fault.count > Fault::kMostCounted)
    has_raced_enough_[op.index] = has_raced_enough_[earlier_op] = 1;
}

Fault::Reach reach_between(const Moment& earlier, const Warp& warp) {
  if (earlier.block != warp.block->number) return Fault::Grid;
  return earlier.thread - warp.first_thread >= kLanes ? Fault::Block : Fault::Warp;
}

bool stores_same_value(const Warp& warp, const Op& op, const Request& request, unsigned lane) {
  if (op.access != AccessKind::Store) return false;
  const Pattern& pattern = *request.pattern;
  const size_t element_bytes = op.bytes / op.elements;
  const auto value = [&](size_t element, unsigned of_lane) {
    return warp.lanes<std::byte>(op.slots[1 + element]) +
           of_lane * std::max<size_t>(element_bytes, 4);
  };
  unsigned before = lane;
  for (const unsigned other :
       LanesOf{pattern.collisions > 1 ? pattern.lanes & first_lanes(lane) : 0}) {
    if (pattern.deltas[other] == pattern.deltas[lane]) before = other;
  }
  for (size_t element = 0; element < op.elements; ++element) {
    const std::byte* old = before != lane
                               ? value(element, before)
                               : request.data + pattern.deltas[lane] + element * element_bytes;
    if (std::memcmp(old, value(element, lane), element_bytes) != 0) return false;
  }
  return true;
}

}  // namespace warpmark::vgpu
