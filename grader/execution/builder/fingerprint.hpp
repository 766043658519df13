#pragma once

#include <string>

#include "execution/builder/toolchain.hpp"

/// These hashes invalidate the cache. They use contents, not dates, so that cluster nodes agree.
namespace warpmark::builder {

const std::string& own_fingerprint();
/// Hashes the compiler with its tools, libraries and environment. Throws CannotRun if it fails.
std::string fingerprint_of(const Toolchain& toolchain);

}  // namespace warpmark::builder
