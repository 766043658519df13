#include "gpu/vgpu/streams/stream_order.hpp"

#include <algorithm>

namespace warpmark::vgpu {

void Progress::join(const Progress& other) {
  done_.resize(std::max(done_.size(), other.done_.size()));
  for (size_t chain = 0; chain < other.done_.size(); ++chain)
    done_[chain] = std::max(done_[chain], other.done_[chain]);
}

Step Progress::extend(Progress& all) {
  size_t chain = 0;
  while (chain < all.done_.size() && !includes({chain, all.done_[chain]})) ++chain;
  for (Progress* each : {this, &all}) each->done_.resize(std::max(each->done_.size(), chain + 1));
  return {chain, done_[chain] = ++all.done_[chain]};
}

const Progress& StreamOrder::advance(uint64_t stream, const Progress& more) {
  Stream& own = streams_.at(stream);
  own.progress.join(host_);
  own.progress.join(more);
  if (own.blocking) {
    own.progress.join(stream == kLegacy ? of_blocking_streams_ : streams_.at(kLegacy).progress);
    of_blocking_streams_.join(own.progress);
  }
  return own.progress;
}

Step StreamOrder::enqueue(uint64_t stream) {
  advance(stream);
  const Step step = streams_.at(stream).progress.extend(all_);
  advance(stream);
  return step;
}

void StreamOrder::stream_waits(uint64_t stream, uint64_t event) {
  const auto record = events_.find(event);
  Stream& own = streams_.at(stream);
  own.awaited_nothing = record == events_.end();
  if (own.awaited_nothing) return;
  own.awaited = record->second.stream;
  advance(stream, record->second.progress);
}

void StreamOrder::host_waits_for_stream(uint64_t stream) {
  host_.join(stream == kLegacy ? of_blocking_streams_ : streams_.at(stream).progress);
}

void StreamOrder::host_waits_for_event(uint64_t event) {
  if (events_.contains(event)) host_.join(events_.at(event).progress);
}

}  // namespace warpmark::vgpu
