#pragma once

// Only C's headers, since every submission is compiled with this.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpmark {

/// Appends bytes to the report `name`, which begins with `head` if it is new. They leave the
/// process at once, through a pipe that warpmark drains, so nothing can take them back. Returns
/// false if there is no such pipe.
inline bool send_report(const char* name, const void* bytes, size_t count, const char* head = "") {
  static std::FILE* const outlet = [] {
    const char* path = std::getenv("WARPMARK_OUTLET");
    std::FILE* file = path ? std::fopen(path, "ae") : nullptr;
    if (file) std::setvbuf(file, nullptr, _IONBF, 0);
    return file;
  }();
  if (!outlet) return false;
  // A write of up to 4096 bytes is never mixed with another process's. A record has the sizes of
  // the name, the head and the piece, and then these three.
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
