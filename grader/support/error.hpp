#pragma once

#include <stdexcept>

namespace warpmark {

/// A wrong call or spec. The message names the file, the line and the remedy; exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Something that this machine or warpmark cannot do. What depends on it is `not-run`, never zero.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warpmark
