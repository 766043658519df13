#pragma once

// Only C headers are used, since this file is compiled with every submission.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpmark {

/// Appends bytes to the report `name`, after `head` if the report is new. The bytes leave through a
/// pipe at once, so nothing can take them back. Returns false if there is no pipe.
inline bool send_report(const char* name, const void* bytes, size_t count, const char* head = "") {
  static std::FILE* const outlet = [] {
    const char* path = std::getenv("WARPMARK_OUTLET");
    std::FILE* file = path ? std::fopen(path, "ae") : nullptr;
    if (file) std::setvbuf(file, nullptr, _IONBF, 0);
    return file;
  }();
  if (!outlet) return false;
  // A record is three sizes, then the name, the head and the data. It fits in 4096 bytes, so that
  // its write to the pipe is atomic.
  const size_t most[] = {400, 100, 3584};
  do {
    const void* const fields[] = {name, head, bytes};
    const size_t wanted[] = {std::strlen(name), std::strlen(head), count};
    uint16_t sizes[3];
    char record[4096];
    size_t used = sizeof sizes;
    for (int i = 0; i < 3; used += sizes[i++]) {
      sizes[i] = static_cast<uint16_t>(wanted[i] < most[i] ? wanted[i] : most[i]);
      if (sizes[i] > 0) std::memcpy(record + used, fields[i], sizes[i]);
    }
    std::memcpy(record, sizes, sizeof sizes);
    if (std::fwrite(record, used, 1, outlet) != 1) return false;
    bytes = static_cast<const char*>(bytes) + sizes[2];
    count -= sizes[2];
  } while (count > 0);
  return true;
}

}  // namespace warpmark
