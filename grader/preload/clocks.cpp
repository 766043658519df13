#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "client.hpp"

// Every clock and sleep of the C library, on virtual time. std::chrono and OpenMP call these.
namespace warpmark::preload {
namespace {

constexpr uint64_t kSecond = 1'000'000'000;
constexpr uint64_t kMicrosecond = 1000;

/// Fixed, so that a run gives the same output every time; large, as on a real machine.
uint64_t origin_of(clockid_t clock) {
  if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) return 0;
  const bool is_calendar =
      clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return (is_calendar ? 1'800'000'000 : 100'000) * kSecond;
}

uint64_t nanoseconds(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }

/// CPU time is all time but sleep, since a host that waits for the GPU spins.
uint64_t now(clockid_t clock, uint64_t resolution) {
  if (!is_connected()) {
    timespec time{};
    syscall(SYS_clock_gettime, clock, &time);
    return nanoseconds(time);
  }
  return origin_of(clock) +
         ask({wire::Verb::ReadClock, {resolution, origin_of(clock) == 0}}).values[0];
}

timeval as_timeval(uint64_t time) {
  return {static_cast<time_t>(time / kSecond),
          static_cast<suseconds_t>(time % kSecond / kMicrosecond)};
}

}  // namespace

// The labels give the exported names, whatever prototypes this C library declares for them.
int hooked_clock_gettime(clockid_t clock, timespec* time) __asm__("clock_gettime");
int hooked_timespec_get(timespec* time, int base) __asm__("timespec_get");
int hooked_gettimeofday(timeval* time, void* zone) __asm__("gettimeofday");
time_t hooked_time(time_t* copy) __asm__("time");
clock_t hooked_clock() __asm__("clock");
clock_t hooked_times(tms* usage) __asm__("times");
int hooked_getrusage(int who, rusage* usage) __asm__("getrusage");
int hooked_clock_nanosleep(clockid_t clock, int flags, const timespec* time,
                           timespec* left) __asm__("clock_nanosleep");
int hooked_nanosleep(const timespec* time, timespec* left) __asm__("nanosleep");
int hooked_usleep(useconds_t microseconds) __asm__("usleep");
unsigned hooked_sleep(unsigned seconds) __asm__("sleep");

int hooked_clock_gettime(clockid_t clock, timespec* time) {
  const uint64_t value = now(clock, 1);
  *time = {static_cast<time_t>(value / kSecond), static_cast<long>(value % kSecond)};
  return 0;
}

int hooked_timespec_get(timespec* time, int base) {
  hooked_clock_gettime(CLOCK_REALTIME, time);
  return base;
}

int hooked_gettimeofday(timeval* time, void* /*zone*/) {
  if (time) *time = as_timeval(now(CLOCK_REALTIME, kMicrosecond));
  return 0;
}

time_t hooked_time(time_t* copy) {
  const auto seconds = static_cast<time_t>(now(CLOCK_REALTIME, kSecond) / kSecond);
  if (copy) *copy = seconds;
  return seconds;
}

clock_t hooked_clock() {
  return static_cast<clock_t>(now(CLOCK_PROCESS_CPUTIME_ID, kMicrosecond) / kMicrosecond);
}

clock_t hooked_times(tms* usage) {
  const uint64_t tick = kSecond / sysconf(_SC_CLK_TCK);
  if (usage) *usage = {static_cast<clock_t>(now(CLOCK_PROCESS_CPUTIME_ID, tick) / tick), 0, 0, 0};
  return static_cast<clock_t>(now(CLOCK_MONOTONIC, tick) / tick);
}

int hooked_getrusage(int who, rusage* usage) {
  const auto status = static_cast<int>(syscall(SYS_getrusage, who, usage));
  if (status != 0 || who == RUSAGE_CHILDREN) return status;
  usage->ru_utime = as_timeval(now(CLOCK_PROCESS_CPUTIME_ID, kMicrosecond));
  usage->ru_stime = {};
  return 0;
}

int hooked_clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (!is_connected())
    return static_cast<int>(syscall(SYS_clock_nanosleep, clock, flags, time, left));
  const bool absolute = (flags & TIMER_ABSTIME) != 0;
  const uint64_t given = nanoseconds(*time);
  ask({wire::Verb::Sleep,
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
