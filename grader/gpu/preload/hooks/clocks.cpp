#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <ctime>

#include "hooks.hpp"

// These hooks replace the C library's clocks, which std::chrono and OpenMP also call.
namespace warpmark::preload {
namespace {

/// <warpmark/measured.hpp> reads these clocks, which Linux does not have, to mark a section.
constexpr clockid_t kSectionBegins = 0x574D01;
constexpr clockid_t kSectionEnds = 0x574D02;

timeval as_timeval(uint64_t time) {
  return {static_cast<time_t>(time / kSecond),
          static_cast<suseconds_t>(time % kSecond / kMicrosecond)};
}

}  // namespace

// The asm labels export the names without clashing with the C library's prototypes.
int hooked_clock_gettime(clockid_t clock, timespec* time) __asm__("clock_gettime");
int hooked_timespec_get(timespec* time, int base) __asm__("timespec_get");
int hooked_gettimeofday(timeval* time, void* zone) __asm__("gettimeofday");
time_t hooked_time(time_t* copy) __asm__("time");
clock_t hooked_clock() __asm__("clock");
clock_t hooked_times(tms* usage) __asm__("times");
int hooked_getrusage(int who, rusage* usage) __asm__("getrusage");

int hooked_clock_gettime(clockid_t clock, timespec* time) {
  if (clock == kSectionBegins || clock == kSectionEnds) {
    mark_section(clock == kSectionBegins);
    return 0;
  }
  const uint64_t value = read_clock(clock, 1);
  *time = {static_cast<time_t>(value / kSecond), static_cast<long>(value % kSecond)};
  return 0;
}

int hooked_timespec_get(timespec* time, int base) {
  hooked_clock_gettime(CLOCK_REALTIME, time);
  return base;
}

int hooked_gettimeofday(timeval* time, void* /*zone*/) {
  if (time) *time = as_timeval(read_clock(CLOCK_REALTIME, kMicrosecond));
  return 0;
}

time_t hooked_time(time_t* copy) {
  const auto seconds = static_cast<time_t>(read_clock(CLOCK_REALTIME, kSecond) / kSecond);
  if (copy) *copy = seconds;
  return seconds;
}

clock_t hooked_clock() {
  return static_cast<clock_t>(read_clock(CLOCK_PROCESS_CPUTIME_ID, kMicrosecond) / kMicrosecond);
}

clock_t hooked_times(tms* usage) {
  const uint64_t tick = kSecond / sysconf(_SC_CLK_TCK);
  if (usage)
    *usage = {static_cast<clock_t>(read_clock(CLOCK_PROCESS_CPUTIME_ID, tick) / tick), 0, 0, 0};
  return static_cast<clock_t>(read_clock(CLOCK_MONOTONIC, tick) / tick);
}

int hooked_getrusage(int who, rusage* usage) {
  const auto status = static_cast<int>(syscall(SYS_getrusage, who, usage));
  if (status != 0 || who == RUSAGE_CHILDREN) return status;
  usage->ru_utime = as_timeval(read_clock(CLOCK_PROCESS_CPUTIME_ID, kMicrosecond));
  usage->ru_stime = {};
  return 0;
}

}  // namespace warpmark::preload
