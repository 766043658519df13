#pragma once

#include <functional>
#include <string>

#include "support/files.hpp"

namespace warpmark::card {

/// Locks a card, or the cores, across the warpmark processes of all users on this machine.
class Lock {
 public:
  enum Mode { Shared, Alone };

  /// Blocks until the lock is free, calling `on_wait` once if it must wait. Throws CannotRun.
  Lock(const std::string& card_uuid, Mode mode, const std::function<void()>& on_wait = {});

  static fs::path file_of(const std::string& card_uuid);

 private:
  Descriptor file_;
};

}  // namespace warpmark::card
