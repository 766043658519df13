#include "vector_clock.hpp"

void tick(Clock& clock, int self) { ++clock[self]; }

void receive(Clock& clock, int self, const Clock& stamp) {
  for (size_t i = 0; i < clock.size(); ++i) {
    if (stamp[i] > clock[i]) clock[i] = stamp[i];
  }
  tick(clock, self);
}

Order compare(const Clock& a, const Clock& b) {
  bool has_less = false;
  bool has_greater = false;
  for (size_t i = 0; i < a.size(); ++i) {
    has_less |= a[i] < b[i];
    has_greater |= a[i] > b[i];
  }
  if (has_less && has_greater) return Order::Concurrent;
  if (has_less) return Order::Before;
  return has_greater ? Order::After : Order::Equal;
}

std::vector<size_t> latest(const std::vector<Clock>& versions) {
  std::vector<size_t> places;
  for (size_t i = 0; i < versions.size(); ++i) {
    bool is_outdated = false;
    for (const Clock& other : versions) is_outdated |= compare(versions[i], other) == Order::Before;
    if (!is_outdated) places.push_back(i);
  }
  return places;
}
