#pragma once

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <warpmark/outlet.hpp>

/// Each rank logs one line per event. marking/checks/mpi/record.hpp describes the format.
namespace tracer {

struct Call {
  const char* name = "";
  const char* family = "";
  void* return_address = nullptr;
  /// A call that leaves no other line, such as a fruitless poll, is not written.
  bool is_written = true;
};
inline thread_local Call current_call;

inline char record_name[32];
inline bool is_recording = false;
inline long room_in_record = 3L << 20;

inline const char* report_folder() {
  const char* folder = getenv("WARPMARK_REPORTS");
  return folder ? folder : ".";
}

inline void open_record(int rank) {
  snprintf(record_name, sizeof record_name, "mpi.%d", rank);
  is_recording = true;
}

/// The text is not buffered, so that a crash loses nothing.
[[gnu::format(printf, 1, 2)]] inline void write_text(const char* format, ...) {
  if (!is_recording || room_in_record <= 0) return;
  char text[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  warpmark::send_report(record_name, text, strlen(text));
  room_in_record -= strlen(text);
  if (room_in_record <= 0) warpmark::send_report(record_name, "\nfull\n", 6);
}

/// Asks warpmark to resolve the source line of an offset into the executable.
inline void write_address(uintptr_t offset) {
  char text[20];
  warpmark::send_report("addresses.mpi", text, snprintf(text, sizeof text, "%lx\n", offset));
}

struct Site {
  void* return_address = nullptr;
  uintptr_t offset = 0;
  /// A loop at this call site has been seen to poll until it succeeds.
  bool spins = false;
  bool is_written = false;
  bool has_named_world = false;
};

/// The subtraction of 1 turns the return address into an address within the call.
inline uintptr_t offset_of(const void* return_address) {
  return reinterpret_cast<uintptr_t>(return_address) - _r_debug.r_map->l_addr - 1;
}

inline Site& current_site() {
  constexpr uintptr_t kSlots = 1021;
  static thread_local Site sites[kSlots];
  const auto address = reinterpret_cast<uintptr_t>(current_call.return_address);
  Site& site = sites[address % kSlots];
  if (site.return_address != current_call.return_address) {
    site = {current_call.return_address, offset_of(current_call.return_address)};
    write_address(site.offset);
  }
  return site;
}

inline void write_call() {
  if (current_call.is_written || !is_recording) return;
  current_call.is_written = true;
  write_text("call %s %s %lx\n", current_call.name, current_call.family, current_site().offset);
}

/// Logs each call site only once, so that a polling loop does not fill the record.
inline void write_call_once() {
  if (!is_recording || current_site().is_written) return;
  current_site().is_written = true;
  write_call();
}

}  // namespace tracer
