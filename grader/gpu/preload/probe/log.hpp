#pragma once

#include <string_view>
#include <vector>

#include "gpu/trace/probe_log.hpp"
#include "hooks/hooks.hpp"

/// The probe: it watches a program on a real GPU from within, through CUPTI and the clock hooks.
namespace warpmark::preload {

using Record = trace::ProbeRecord;

/// False where warpmark did not start this process.
bool open_log();
/// False in a child of the program too.
bool is_logging();
const trace::ProbeOrders& orders();
void write(Record record, std::string_view payload = {});
/// For Record::stack: where the program stands.
uint32_t stack_number();

inline uint64_t now() { return real_clock(CLOCK_MONOTONIC); }

template <class T>
std::string_view bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

/// The program may call CUDA from its last destructor, so the probe's state has none.
template <class T>
T& lasting() {
  static T& state = *new T;
  return state;
}

/// While one lives, what its thread does is the doing of CUDA or the probe, and not the program's.
class Unwatched {
 public:
  Unwatched() { ++depth(); }
  ~Unwatched() { --depth(); }
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;

  static int& depth();
};

}  // namespace warpmark::preload
