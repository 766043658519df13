#include "gpu/card/lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace warpmark::card {
namespace {

/// Each lock is one byte of the file. A waiter holds kGate, so shared holders cannot starve it.
enum Byte { kGate, kCard };

Descriptor open_for_all(const fs::path& path) {
  constexpr int kFlags = O_RDWR | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t kEveryone = 0666;
  // O_CREAT alone is refused on another user's file in /tmp.
  Descriptor file(open(path.c_str(), kFlags | O_CREAT | O_EXCL, kEveryone));
  if (!file.is_open()) return Descriptor(open(path.c_str(), kFlags));
  fchmod(file.get(), kEveryone);
  return file;
}

bool try_lock(const Descriptor& file, Byte byte, short type) {
  const struct flock range { .l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1 };
  if (fcntl(file.get(), F_OFD_SETLK, &range) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw CannotRun(fmt::format("cannot take turns with other jobs: {}.", std::strerror(errno)));
}

}  // namespace

fs::path Lock::file_of(const std::string& card_uuid) {
  // TMPDIR is not used, since batch systems give each job its own.
  return fmt::format("/tmp/warpmark-{}.lock", card_uuid);
}

Lock::Lock(const std::string& card_uuid, Mode mode, const std::function<void()>& on_wait)
    : file_(open_for_all(file_of(card_uuid))) {
  if (!file_.is_open()) {
    throw CannotRun(fmt::format("cannot open {}, by which jobs take turns: {}.",
                                file_of(card_uuid).string(), std::strerror(errno)));
  }
  bool has_waited = false;
  const auto take = [&](Byte byte, short type) {
    while (!try_lock(file_, byte, type)) {
      if (!std::exchange(has_waited, true) && on_wait) on_wait();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      stop_if_interrupted();
    }
  };
  take(kGate, F_WRLCK);
  take(kCard, mode == Alone ? F_WRLCK : F_RDLCK);
  try_lock(file_, kGate, F_UNLCK);
}

}  // namespace warpmark::card
