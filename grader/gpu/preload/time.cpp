#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "client.hpp"

namespace warpmark::preload {
namespace {

/// The origin is fixed so that output is reproducible, and large as on a real machine.
uint64_t origin_of(clockid_t clock) {
  if (is_cpu_clock(clock)) return 0;
  const bool is_calendar =
      clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return (is_calendar ? 1'800'000'000 : 100'000) * kSecond;
}

}  // namespace

/// CPU time is all time but sleep, since a host that waits for the GPU spins.
uint64_t read_clock(clockid_t clock, uint64_t resolution) {
  if (!is_connected()) return real_clock(clock);
  return origin_of(clock) +
         ask({protocol::Verb::ReadClock, {resolution, is_cpu_clock(clock)}}).values[0];
}

int hooked_clock_nanosleep(clockid_t clock, int flags, const timespec* time,
                           timespec* left) __asm__("clock_nanosleep");
int hooked_nanosleep(const timespec* time, timespec* left) __asm__("nanosleep");
int hooked_usleep(useconds_t microseconds) __asm__("usleep");
unsigned hooked_sleep(unsigned seconds) __asm__("sleep");

int hooked_clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (!is_connected())
    return static_cast<int>(syscall(SYS_clock_nanosleep, clock, flags, time, left));
  const bool absolute = (flags & TIMER_ABSTIME) != 0;
  const uint64_t given = nanoseconds(*time);
  ask({protocol::Verb::Sleep,
       {absolute ? given - std::min(given, origin_of(clock)) : given, absolute}});
  return 0;
}

int hooked_nanosleep(const timespec* time, timespec* left) {
  return hooked_clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
}

int hooked_usleep(useconds_t microseconds) {
  const timespec time{microseconds / 1'000'000,
                      static_cast<long>(microseconds % 1'000'000 * kMicrosecond)};
  return hooked_nanosleep(&time, nullptr);
}

unsigned hooked_sleep(unsigned seconds) {
  const timespec time{seconds, 0};
  hooked_nanosleep(&time, nullptr);
  return 0;
}

}  // namespace warpmark::preload
