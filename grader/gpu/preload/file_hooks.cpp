#include <dlfcn.h>
#include <sys/uio.h>

#include <cstdio>
#include <list>

#include "guards.hpp"
#include "hooks/hooks.hpp"

// System calls fail on guarded pages instead of raising a fault, so these hooks report their
// buffers and lift the guards first. The C++ streams also go through them.
namespace warpmark::preload {
namespace {

class FileBuffer {
 public:
  FileBuffer(const void* data, size_t bytes, protocol::Touch touch)
      : unguarded_(word(data), bytes) {
    if (unguarded_.was_guarded()) announce_touch(word(data), bytes, touch);
  }

 private:
  Unguarded unguarded_;
};

}  // namespace

#define WARPMARK_FILE_HOOK(Result, name, parameters, arguments, bytes, touch)                      \
  Result hooked_##name parameters __asm__(#name);                                                  \
  Result hooked_##name parameters {                                                                \
    static auto* const real = reinterpret_cast<decltype(&hooked_##name)>(dlsym(RTLD_NEXT, #name)); \
    const FileBuffer buffer(data, (bytes), protocol::Touch::touch);                                \
    return real arguments;                                                                         \
  }

// clang-format off
WARPMARK_FILE_HOOK(ssize_t, read, (int file, void* data, size_t n), (file, data, n), n, Write)
WARPMARK_FILE_HOOK(ssize_t, write, (int file, void* data, size_t n), (file, data, n), n, Read)
WARPMARK_FILE_HOOK(ssize_t, pread, (int file, void* data, size_t n, off_t at), (file, data, n, at), n, Write)
WARPMARK_FILE_HOOK(ssize_t, pwrite, (int file, void* data, size_t n, off_t at), (file, data, n, at), n, Read)
WARPMARK_FILE_HOOK(ssize_t, pread64, (int file, void* data, size_t n, off_t at), (file, data, n, at), n, Write)
WARPMARK_FILE_HOOK(ssize_t, pwrite64, (int file, void* data, size_t n, off_t at), (file, data, n, at), n, Read)
WARPMARK_FILE_HOOK(size_t, fread, (void* data, size_t size, size_t n, FILE* file), (data, size, n, file), size * n, Write)
WARPMARK_FILE_HOOK(size_t, fwrite, (void* data, size_t size, size_t n, FILE* file), (data, size, n, file), size * n, Read)
// clang-format on

ssize_t hooked_writev(int file, const iovec* pieces, int count) __asm__("writev");
ssize_t hooked_writev(int file, const iovec* pieces, int count) {
  static auto* const real = reinterpret_cast<decltype(&hooked_writev)>(dlsym(RTLD_NEXT, "writev"));
  std::list<FileBuffer> buffers;
  for (int i = 0; i < count; ++i)
    buffers.emplace_back(pieces[i].iov_base, pieces[i].iov_len, protocol::Touch::Read);
  return real(file, pieces, count);
}

}  // namespace warpmark::preload
