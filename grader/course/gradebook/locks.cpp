#include "course/gradebook/locks.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>
#include <thread>

#include "course/gradebook/gradebook.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace warpmark::gradebook {
namespace {

constexpr int kTriesPerSecond = 10;
constexpr const char* kServerLockFile = "serve.lock";

/// The lock works across a cluster's nodes, between threads, and ends with the process.
Descriptor lock_file(const fs::path& file, int patience, const char* if_held) {
  Descriptor held(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0660));
  const auto fail = [&] {
    const bool is_full = errno == ENOSPC || errno == EDQUOT;
    const std::string problem =
        fmt::format("{}: cannot be locked ({}).", file.string(), std::strerror(errno));
    if (is_full) throw CannotRun(problem + " Make room on the disk, and repeat the command.");
    throw UsageError(problem + " Choose a folder that you can write to.");
  };
  if (!held.is_open()) fail();
  struct flock whole {
    .l_type = F_WRLCK
  };
  for (int tries = 0; fcntl(held.get(), F_OFD_SETLK, &whole) != 0; ++tries) {
    if (errno != EACCES && errno != EAGAIN) fail();
    if (tries >= patience * kTriesPerSecond)
      throw UsageError(fmt::format("{}: {}", file.parent_path().string(), if_held));
    stop_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(1000 / kTriesPerSecond));
  }
  return held;
}

}  // namespace

Descriptor lock_folder(const fs::path& folder, int patience) {
  return lock_file(folder / Gradebook::kLockFile, patience,
                   "another warpmark is working here. Wait until it has ended.");
}

Descriptor lock_for_serving(const fs::path& folder) {
  return lock_file(folder / kServerLockFile, 1, "is being served already. Stop that server first.");
}

bool is_served(const fs::path& folder) {
  const Descriptor file(open((folder / kServerLockFile).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock whole {
    .l_type = F_RDLCK
  };
  return file.is_open() && fcntl(file.get(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

}  // namespace warpmark::gradebook
