#pragma once

#include <string_view>
#include <vector>

#include "gpu/trace/probe_log.hpp"
#include "hooks/hooks.hpp"

/// The probe observes a program on a real GPU from inside, through CUPTI and the clock hooks.
namespace warpmark::preload {

using Record = trace::ProbeRecord;

/// Returns false if warpmark did not start this process.
bool open_log();
/// Returns false in a forked child of the program.
bool is_logging();
const trace::ProbeOrders& orders();
void write(Record record, std::string_view payload = {});
/// Returns the current stack's number for Record::stack, and logs the stack if it is new.
uint32_t stack_number();

inline uint64_t now() { return real_clock(CLOCK_MONOTONIC); }

template <class T>
std::string_view bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

/// The state is never destroyed, since the program may call CUDA from its last destructor.
template <class T>
T& never_destroyed() {
  static T& state = *new T;
  return state;
}

/// While an instance is in scope, this thread's calls are not attributed to the program.
class Unwatched {
 public:
  Unwatched() { ++depth(); }
  ~Unwatched() { --depth(); }
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;

  static int& depth();
};

}  // namespace warpmark::preload
