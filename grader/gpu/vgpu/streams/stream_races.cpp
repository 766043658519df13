#include "gpu/vgpu/streams/stream_races.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace warpmark::vgpu {
namespace {

/// Beyond these limits for one allocation, its oldest work is forgotten.
constexpr size_t kMostPendingUses = 2048;
constexpr size_t kMostPendingRanges = size_t{1} << 21;
/// A trapped access that is no race costs tens of microseconds. Past the first limit, each one
/// opens its page until the guards change; past the second, nothing is guarded any more.
constexpr uint64_t kMostTouchesOneByOne = 4096;
constexpr uint64_t kMostTouches = 50'000;
constexpr int kSamplesOfHostFunction = 8;

bool conflict(const Use& first, const Use& second) {
  return (first.writes() || second.writes()) && !(first.is_atomic() && second.is_atomic());
}

bool is_visible_to_host(const trace::Allocation& memory) {
  return memory.kind == trace::MemoryKind::Pinned || memory.kind == trace::MemoryKind::Managed;
}

/// The first and last page of a range that the program pinned itself hold its other data too.
ByteRange pages_of(const Use& use) {
  const auto down = [](uint64_t address) {
    return address / protocol::kPageBytes * protocol::kPageBytes;
  };
  const auto up = [&](uint64_t address) { return down(address + protocol::kPageBytes - 1); };
  const ByteRange hull = use.bytes.hull();
  const trace::Allocation& memory = use.memory;
  if (protocol::is_shared(memory.address)) return {down(hull.begin), up(hull.end)};
  return {std::max(down(hull.begin), up(memory.address)),
          std::min(up(hull.end), down(memory.address + memory.bytes))};
}

std::vector<protocol::Guard> guards_for(const std::vector<const Use*>& uses) {
  std::vector<protocol::Guard> guards;
  for (const bool readable : {true, false}) {
    std::vector<ByteRange> ranges;
    for (const Use* use : uses) {
      if (use->writes() != readable) ranges.push_back(pages_of(*use));
    }
    std::ranges::sort(ranges, {}, &ByteRange::begin);
    ByteSet pages;
    for (const ByteRange& range : ranges) pages.append(range);
    for (const auto& [begin, end] : pages.ranges()) guards.push_back({begin, end, readable});
  }
  return guards;
}

}  // namespace

void StreamRaces::enqueue(QueuedWork work, const Uses& uses) {
  // Kernels of two streams may hand data over by a flag or a lock.
  for (const Use& use : uses) {
    if (!use.is_atomic()) continue;
    for (const Pending& other : pending_[use.memory.address]) {
      if (other.use.way == Use::Signal && other.use.bytes.first_in_common(use.bytes))
        order.advance(work.stream, other.work->progress);
    }
  }
  work.step = order.enqueue(work.stream);
  work.progress = order.stream(work.stream).progress;
  work.in_blocking_stream = order.stream(work.stream).blocking;
  const auto queued = std::make_shared<const QueuedWork>(std::move(work));
  for (const Use& use : uses) check(*queued, use);
  for (const Use& use : uses) keep(queued, use);
  if (timed_ && queued->kind <= QueuedWork::Fill && queued->kind != QueuedWork::LateUpload)
    (*timed_)[queued->step.chain] = queued;
  if (queued->kind == QueuedWork::HostFunction) host_function_ = *queued;
}

void StreamRaces::check(const QueuedWork& work, const Use& use) {
  for (const Pending& other : std::views::reverse(pending_[use.memory.address])) {
    if (work.progress.includes(other.work->step) || !conflict(use, other.use)) continue;
    const auto common = use.bytes.first_in_common(other.use.bytes);
    if (!common) continue;
    report_(race_between(*other.work, other.use, work, use, *common, order.stream(work.stream)));
    if (other.work->kind != QueuedWork::LateUpload) return;
  }
}

void StreamRaces::keep(const std::shared_ptr<const QueuedWork>& work, const Use& use) {
  std::vector<Pending>& pending = pending_[use.memory.address];
  // Whatever would race with an earlier, equal use races with this one too.
  std::erase_if(pending, [&](const Pending& other) {
    return order.host().includes(other.work->step) ||
           (work->progress.includes(other.work->step) && other.use.way == use.way &&
            other.use.bytes == use.bytes);
  });
  size_t ranges = 0;
  auto kept = pending.end();
  while (kept != pending.begin() && ranges < kMostPendingRanges &&
         pending.end() - kept < std::ptrdiff_t{kMostPendingUses})
    ranges += (--kept)->use.bytes.ranges().size();
  pending.erase(pending.begin(), kept);
  pending.push_back({use, work});
  guards_are_stale_ |= is_visible_to_host(use.memory);
}

void StreamRaces::begin_host_function(QueuedWork work, Uses visible) {
  // Another host thread may be in a function of its own, and this one may wake a thread at any
  // time.
  const Progress running = host_function_ ? host_function_->progress : Progress();
  enqueue(std::move(work), {});
  host_function_->progress.join(running);
  signalled_.join(host_function_->progress);
  sampled_ = std::move(visible);
  samples_left_ = touches_ < kMostTouchesOneByOne ? kSamplesOfHostFunction : 0;
  guards_are_stale_ = true;
}

void StreamRaces::end_host_function() {
  host_function_.reset();
  samples_left_ = 0;
  guards_are_stale_ = true;
}

void StreamRaces::sample_host_function(ByteRange range, protocol::Touch touch, int stack) {
  const auto holder =
      std::ranges::find_if(sampled_, [&](const Use& use) { return use.memory.holds(range.begin); });
  if (samples_left_ == 0 || holder == sampled_.end()) return;
  --samples_left_;
  QueuedWork work = *host_function_;
  work.stack = stack;
  keep(std::make_shared<const QueuedWork>(std::move(work)),
       {holder->memory, touch == protocol::Touch::Read ? Use::Read : Use::Write, ByteSet(range)});
}

Progress StreamRaces::known_to_host(bool in_host_function) const {
  Progress known = order.host();
  known.join(in_host_function && host_function_ ? host_function_->progress : signalled_);
  return known;
}

bool StreamRaces::touch(ByteRange range, protocol::Touch touch, bool by_host_function, int stack) {
  guards_are_stale_ |= ++touches_ == kMostTouches;
  const Progress known = known_to_host(by_host_function);
  const Use use{{}, touch == protocol::Touch::Read ? Use::Read : Use::Write, ByteSet(range)};
  auto holder = pending_.lower_bound(range.end);
  if (holder != pending_.begin()) {
    for (Pending& other : std::views::reverse(std::prev(holder)->second)) {
      // Host functions may share data under a lock of their own.
      if (known.includes(other.work->step) || other.work->kind == QueuedWork::HostFunction ||
          !conflict(use, other.use) || !use.bytes.first_in_common(other.use.bytes))
        continue;
      guards_are_stale_ = true;
      if (other.use.way == Use::Signal) {
        order.host_waits(other.work->progress);
      } else {
        constexpr std::array kActions{"reads", "writes", "frees"};
        other.has_raced_with_host = true;
        report_(race_with_host(*other.work, other.use, stack,
                               kActions.at(static_cast<size_t>(touch)), by_host_function));
      }
      return false;
    }
  }
  if (by_host_function && host_function_) sample_host_function(range, touch, stack);
  return touches_ < kMostTouchesOneByOne;
}

void StreamRaces::read_clock(int stack) {
  if (host_function_) return;
  if (!timed_) timed_.emplace();
  const Progress known = known_to_host(false);
  for (const auto& [chain, work] : std::exchange(*timed_, {})) {
    if (!known.includes(work->step)) return report_(clock_read_before(*work, stack));
  }
}

std::optional<std::vector<protocol::Guard>> StreamRaces::changed_guards() {
  if (!std::exchange(guards_are_stale_, false) && (guards_.empty() || guarded_at_ == order.host()))
    return std::nullopt;
  guarded_at_ = order.host();
  const Progress known = known_to_host(true);
  std::vector<const Use*> uses;
  for (auto each = pending_.begin(); each != pending_.end();) {
    std::vector<Pending>& pending = each->second;
    std::erase_if(pending,
                  [&](const Pending& one) { return guarded_at_.includes(one.work->step); });
    for (const Pending& one : pending) {
      if (is_visible_to_host(one.use.memory) && !one.has_raced_with_host &&
          one.work->kind != QueuedWork::HostFunction && !known.includes(one.work->step))
        uses.push_back(&one.use);
    }
    each = pending.empty() ? pending_.erase(each) : std::next(each);
  }
  for (size_t i = 0; samples_left_ > 0 && i < sampled_.size(); ++i) uses.push_back(&sampled_[i]);
  if (touches_ >= kMostTouches) uses.clear();
  std::vector<protocol::Guard> guards = guards_for(uses);
  if (guards == guards_) return std::nullopt;
  return guards_ = std::move(guards);
}

}  // namespace warpmark::vgpu
