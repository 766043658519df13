#pragma once

#include <cstdint>
#include <ctime>

#include "gpu/protocol/protocol.hpp"

namespace warpmark::preload {

inline constexpr uint64_t kSecond = 1'000'000'000;
inline constexpr uint64_t kMicrosecond = 1000;

inline uint64_t word(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }
inline uint64_t nanoseconds(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }
inline bool is_cpu_clock(clockid_t clock) {
  return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

void install_hooks();
/// If set, this handler sees a protection fault first and returns whether to retry the access.
inline bool (*handle_fault)(uint64_t address, void* context) = nullptr;
uint64_t real_clock(clockid_t clock);
bool is_in_program(uint64_t address);
protocol::Stack capture_stack();

/// The stand-in and the probe each define these three. read_clock returns nanoseconds.
uint64_t read_clock(clockid_t clock, uint64_t resolution);
void mark_section(bool begins);
void on_crash(int signal, uint64_t address);

}  // namespace warpmark::preload
