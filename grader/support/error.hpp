#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

namespace warpmark {

/// A wrong call or spec. The message names the file, the line and the remedy; exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Something that this machine or warpmark cannot do. What depends on it is `not-run`, never zero.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The virtual GPU lacks something that the program uses. Unlike other causes, this one concerns
/// the student.
struct UnsupportedFeature : CannotRun {
  using CannotRun::CannotRun;
};

/// Throws CannotRun for a system call that has failed.
[[noreturn]] inline void fail_to(const std::string& what, int error = errno) {
  throw CannotRun("cannot " + what + ": " + std::strerror(error));
}

}  // namespace warpmark
