#include "gpu/card/ordering.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace warpmark::card {

Ordering::Node Ordering::enqueue(Stream stream, std::optional<size_t> call) {
  Step step{.call = call};
  for (const uint64_t handle : {stream.handle, stream.non_blocking ? stream.handle : 0}) {
    if (tails_.contains(handle)) step.after.push_back(tails_.at(handle).first);
  }
  // The default stream waits for all blocking streams, so it replaces their tails.
  for (auto tail = tails_.begin(); stream.handle == 0 && tail != tails_.end();) {
    const auto [node, other] = tail->second;
    if (!other.non_blocking) step.after.push_back(node);
    tail = other.non_blocking ? std::next(tail) : tails_.erase(tail);
  }
  steps_.push_back(std::move(step));
  tails_[stream.handle] = {steps_.size() - 1, stream};
  return steps_.size() - 1;
}

Ordering::Node Ordering::record_event(Stream stream, size_t call) {
  const Node node = enqueue(stream, call);
  steps_[node].is_event = true;
  if (last_wait_) steps_[node].after.push_back(*last_wait_);
  return node;
}

void Ordering::host_function(Stream stream, double time) {
  const Node node = enqueue(stream, std::nullopt);
  steps_[node].time = time;
}

void Ordering::stream_waits(Stream stream, Node event) {
  const Node node = enqueue(stream, std::nullopt);
  steps_[node].after.push_back(event);
}

void Ordering::add_wait(std::vector<Node> after, double until) {
  if (last_wait_) after.push_back(*last_wait_);
  last_wait_ = steps_.size();
  steps_.push_back({.after = std::move(after), .time = until});
}

void Ordering::host_waits(Node node, double until) { add_wait({node}, until); }

void Ordering::host_waits_for_all(double until) {
  std::vector<Node> all;
  all.reserve(tails_.size());
  for (const auto& [handle, tail] : tails_) all.push_back(tail.first);
  tails_.clear();
  add_wait(std::move(all), until);
}

void Ordering::read_events(Node first, Node second, double seconds) {
  readings_.insert({first, {second, seconds}});
  readings_.insert({second, {first, -seconds}});
}

void Ordering::estimate_events(const std::vector<trace::Call>& calls) {
  std::vector<double> done(steps_.size());
  for (Node node = 0; node < steps_.size(); ++node) {
    Step& step = steps_[node];
    if (step.time) continue;
    if (step.call) done[node] = std::max(calls[*step.call].issued, calls[*step.call].end);
    for (const Node earlier : step.after) done[node] = std::max(done[node], done[earlier]);
    if (step.is_event) step.time = done[node];
  }
}

void Ordering::apply_readings() {
  std::set<Node> placed;
  for (const auto& entry : readings_) {
    if (!placed.insert(entry.first).second) continue;
    for (std::vector<Node> pending{entry.first}; !pending.empty();) {
      const Node known = pending.back();
      pending.pop_back();
      for (auto [next, end] = readings_.equal_range(known); next != end; ++next) {
        const auto [other, seconds] = next->second;
        if (!placed.insert(other).second) continue;
        steps_[other].time = *steps_[known].time + seconds;
        pending.push_back(other);
      }
    }
  }
}

void Ordering::settle(std::vector<trace::Call>& calls) {
  estimate_events(calls);
  apply_readings();
  std::vector<double> deadlines(steps_.size(), HUGE_VAL);
  for (Node node = steps_.size(); node-- > 0;) {
    const Step& step = steps_[node];
    const double deadline = std::min(deadlines[node], step.time.value_or(HUGE_VAL));
    for (const Node earlier : step.after)
      deadlines[earlier] = std::min(deadlines[earlier], deadline);
    if (!step.call) continue;
    trace::Call& call = calls[*step.call];
    if (step.is_event) {
      call.start = call.end = *step.time;
    } else if (call.end == 0) {
      call.end = std::isfinite(deadline) ? deadline : call.returned;
      call.start = call.end;
    } else if (call.end > deadline) {
      call.start -= call.end - deadline;
      call.end = deadline;
    }
  }
}

}  // namespace warpmark::card
