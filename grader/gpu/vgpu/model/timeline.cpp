#include "gpu/vgpu/model/timeline.hpp"

#include <algorithm>

namespace warpmark::vgpu {
namespace {

/// Shares such as thirds add up to a little more than 1.
constexpr double kFull = 1 + 1e-9;
constexpr int kMostStepsSearched = 1000;

}  // namespace

Timeline::Timeline() : streams_{{kDefaultStream, {}}} {}

void Timeline::wait_until(double time) { now_ = std::max(now_, time); }

uint64_t Timeline::create_stream(bool blocking) {
  streams_[next_handle_] = {blocking};
  return next_handle_++;
}

bool Timeline::has_stream(uint64_t stream) const { return streams_.contains(stream); }

bool Timeline::destroy_stream(uint64_t stream) {
  return stream != kDefaultStream && streams_.erase(stream) > 0;
}

uint64_t Timeline::create_event(bool timed) {
  events_[next_handle_] = {timed};
  return next_handle_++;
}

Timeline::Event* Timeline::event(uint64_t handle) {
  const auto found = events_.find(handle);
  return found == events_.end() ? nullptr : &found->second;
}

void Timeline::destroy_streams_and_events() {
  streams_ = {{kDefaultStream, {}}};
  events_.clear();
}

double Timeline::stream_done(uint64_t stream) const {
  return stream == kDefaultStream ? blocking_streams_done_ : streams_.at(stream).done;
}

double Timeline::mark(uint64_t stream, double time) {
  Stream& state = streams_.at(stream);
  // The default stream and the blocking streams wait for each other.
  state.done = std::max(
      {now_, time, stream_done(stream), state.blocking ? streams_.at(kDefaultStream).done : 0});
  if (state.blocking) blocking_streams_done_ = std::max(blocking_streams_done_, state.done);
  device_done_ = std::max(device_done_, state.done);
  return state.done;
}

double Timeline::book(double ready, double seconds, double share) {
  const auto step_at = [&](double time) { return std::prev(load_.upper_bound(time)); };
  if (host_functions_ == 0) load_.erase(load_.begin(), step_at(now_));
  double start = ready;
  int searched = 0;
  for (auto step = step_at(ready); std::next(step) != load_.end() && step->first < start + seconds;
       ++step) {
    if (step->second + share > kFull) start = std::next(step)->first;
    if (++searched > kMostStepsSearched) {
      start = load_.rbegin()->first;
      break;
    }
  }
  const auto split_at = [&](double time) {
    return load_.emplace(time, step_at(time)->second).first;
  };
  const auto first = split_at(start);
  const auto last = split_at(start + seconds);
  for (auto step = first; step != last; ++step) step->second += share;
  if (first != load_.begin() && std::prev(first)->second == first->second) load_.erase(first);
  return start;
}

Timeline::Span Timeline::enqueue(uint64_t stream, Engine engine, double seconds, double share) {
  const double start = engine == Compute ? book(mark(stream), seconds, share)
                                         : mark(stream, engine_done_.at(engine));
  ++queued_;
  engine_done_.at(engine) = mark(stream, start + seconds);
  return {start, start + seconds};
}

void Timeline::begin_host_function(uint64_t stream) {
  if (host_functions_++ == 0) suspended_at_ = now_;
  now_ = mark(stream);
}

void Timeline::end_host_function(uint64_t stream) {
  if (host_functions_ == 0) return;
  if (has_stream(stream)) mark(stream);
  if (--host_functions_ == 0) now_ = suspended_at_;
}

}  // namespace warpmark::vgpu
