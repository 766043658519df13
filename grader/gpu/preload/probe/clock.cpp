#include "clock.hpp"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <array>

#include "log.hpp"

namespace warpmark::preload {
namespace {

struct Clocks {
  std::vector<std::pair<uint64_t, uint64_t>> own_code;
  /// All clocks are offsets from CLOCK_MONOTONIC, so the program's output agrees with the log.
  std::array<uint64_t, CLOCK_TAI + 1> offsets{};
};

thread_local uint32_t host_function = 0;

int note_library(dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
  const std::string_view path = library->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name.starts_with("libcu") || name.starts_with("libnv")) return 0;
  for (int i = 0; i < library->dlpi_phnum; ++i) {
    const auto& segment = library->dlpi_phdr[i];
    const uint64_t begin = library->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      never_destroyed<Clocks>().own_code.emplace_back(begin, begin + segment.p_memsz);
  }
  return 0;
}

bool is_called_by_the_program() {
  const auto visit = [](_Unwind_Context* frame, void* found) {
    const uint64_t address = _Unwind_GetIP(frame);
    *static_cast<bool*>(found) = is_in_program(address);
    const bool is_own = std::ranges::any_of(
        never_destroyed<Clocks>().own_code,
        [&](const auto& range) { return address >= range.first && address < range.second; });
    return is_own && !is_in_program(address) ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  bool found = false;
  _Unwind_Backtrace(visit, &found);
  return found;
}

}  // namespace

void watch_clocks() {
  dl_iterate_phdr(note_library, nullptr);
  auto& offsets = never_destroyed<Clocks>().offsets;
  for (clockid_t clock = 0; clock < std::ssize(offsets); ++clock)
    offsets.at(clock) = clock == CLOCK_MONOTONIC ? 0 : real_clock(clock) - now();
}

void enter_host_function(uint32_t id) { host_function = id; }

uint64_t read_clock(clockid_t clock, uint64_t resolution) {
  if (!is_logging() || Unwatched::depth() > 0) return real_clock(clock);
  const auto& offsets = never_destroyed<Clocks>().offsets;
  const bool is_left_alone = clock < 0 || clock >= std::ssize(offsets) ||
                             (is_cpu_clock(clock) && orders().keeps_cpu_clocks);
  if (is_left_alone || !is_called_by_the_program()) return real_clock(clock);
  const uint32_t stack = orders().records_stacks ? stack_number() : 0;
  const uint64_t time = now();
  write({.kind = Record::ReadClock,
         .id = host_function,
         .stack = stack,
         .from = time,
         .to = time,
         .values = {resolution}});
  return time + offsets.at(clock);
}

}  // namespace warpmark::preload
