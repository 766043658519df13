#pragma once

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

/// A rank's record, one line an event. grader/checks/mpi/record.hpp describes the lines.
namespace tracer {

/// The MPI call that the program is in.
struct Call {
  const char* name = "";
  const char* family = "";
  void* return_address = nullptr;
  /// A call that leaves no other line, such as a fruitless poll, is not written.
  bool is_written = true;
};
inline thread_local Call current_call;

inline int record_file = -1;
inline int addresses_file = -1;
inline bool is_recording = false;
inline long room_in_record = 3L << 20;

inline const char* report_folder() {
  const char* folder = getenv("WARPMARK_REPORTS");
  return folder ? folder : ".";
}

inline int open_report(const char* name, int rank) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s.%d", report_folder(), name, rank);
  return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
}

inline void open_record(int rank) {
  record_file = open_report("mpi", rank);
  addresses_file = open_report("addresses.mpi", rank);
  is_recording = true;
}

/// Unbuffered, so that a crash loses nothing.
[[gnu::format(printf, 1, 2)]] inline void write_text(const char* format, ...) {
  if (!is_recording || room_in_record <= 0) return;
  va_list values;
  va_start(values, format);
  room_in_record -= vdprintf(record_file, format, values);
  va_end(values);
  if (room_in_record <= 0) dprintf(record_file, "\nfull\n");
}

/// A place in the program that calls MPI.
struct Site {
  void* return_address = nullptr;
  uintptr_t offset = 0;
  /// It was seen to poll for as long as it takes.
  bool spins = false;
  bool is_written = false;
};

inline Site& current_site() {
  constexpr uintptr_t kSlots = 1021;
  static thread_local Site sites[kSlots];
  const auto address = reinterpret_cast<uintptr_t>(current_call.return_address);
  Site& site = sites[address % kSlots];
  if (site.return_address != current_call.return_address) {
    site = {current_call.return_address, address - _r_debug.r_map->l_addr - 1};
    dprintf(addresses_file, "%lx\n", site.offset);
  }
  return site;
}

inline void write_call() {
  if (current_call.is_written || !is_recording) return;
  current_call.is_written = true;
  write_text("call %s %s %lx\n", current_call.name, current_call.family, current_site().offset);
}

/// Once for each place, so that a polling loop does not fill the record.
inline void write_call_once() {
  if (!is_recording || current_site().is_written) return;
  current_site().is_written = true;
  write_call();
}

}  // namespace tracer
