#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

namespace warpmark {

/// The command line or the spec is wrong (exit status 2). The message names place and remedy.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// This machine or warpmark lacks something. Dependent parts become `not-run`, never zero.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The virtual GPU lacks a feature. Unlike other CannotRun errors, this concerns the student.
struct UnsupportedFeature : CannotRun {
  using CannotRun::CannotRun;
};

[[noreturn]] inline void fail_to(const std::string& what, int error = errno) {
  throw CannotRun("cannot " + what + ": " + std::strerror(error));
}

}  // namespace warpmark
