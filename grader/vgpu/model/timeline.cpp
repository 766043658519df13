#include "vgpu/model/timeline.hpp"

#include <algorithm>

namespace warpmark::vgpu {
namespace {

constexpr uint64_t kLegacyStream = 1;
constexpr uint64_t kPerThreadStream = 2;

uint64_t canonical(uint64_t stream) {
  return stream == kLegacyStream ? Timeline::kDefaultStream : stream;
}

}  // namespace

Timeline::Timeline() : streams_{{kDefaultStream, {}}, {kPerThreadStream, {}}} {}

void Timeline::wait_until(double time) { now_ = std::max(now_, time); }

uint64_t Timeline::create_stream(bool blocking) {
  streams_[next_handle_] = {blocking};
  return next_handle_++;
}

bool Timeline::has_stream(uint64_t stream) const { return streams_.contains(canonical(stream)); }

bool Timeline::destroy_stream(uint64_t stream) {
  return stream > kPerThreadStream && streams_.erase(stream) > 0;
}

uint64_t Timeline::create_event(bool timed) {
  events_[next_handle_] = {timed};
  return next_handle_++;
}

Timeline::Event* Timeline::event(uint64_t handle) {
  const auto found = events_.find(handle);
  return found == events_.end() ? nullptr : &found->second;
}

double Timeline::stream_done(uint64_t stream) const {
  return canonical(stream) == kDefaultStream ? blocking_streams_done_ : streams_.at(stream).done;
}

double Timeline::mark(uint64_t stream, double time) {
  Stream& state = streams_.at(canonical(stream));
  // The default stream and the blocking streams wait for each other.
  state.done = std::max(
      {now_, time, stream_done(stream), state.blocking ? streams_.at(kDefaultStream).done : 0});
  if (state.blocking) blocking_streams_done_ = std::max(blocking_streams_done_, state.done);
  device_done_ = std::max(device_done_, state.done);
  return state.done;
}

Timeline::Span Timeline::enqueue(uint64_t stream, Engine engine, double seconds) {
  const double start = mark(stream, engine_done_.at(engine));
  engine_done_.at(engine) = mark(stream, start + seconds);
  return {start, start + seconds};
}

}  // namespace warpmark::vgpu
