#pragma once

#include <cerrno>
#include <cstring>
#include <string>

#include "support/error.hpp"

namespace warpmark::sandbox {

/// For a system call that failed.
[[noreturn]] inline void fail(const std::string& what, int error = errno) {
  throw CannotRun("cannot " + what + ": " + std::strerror(error));
}

}  // namespace warpmark::sandbox
