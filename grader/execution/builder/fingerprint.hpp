#pragma once

#include <string>

#include "execution/builder/toolchain.hpp"

/// Hashes that tell when kept builds and runs are out of date. They rest on the contents of files
/// and not on their dates, so that the nodes of a cluster agree.
namespace warpmark::builder {

/// Of this program, the virtual GPU, the other helpers and the harness's headers.
const std::string& own_fingerprint();
/// Of the compiler, the tools and libraries around it, and the variables that they get. Throws
/// CannotRun if the compiler does not even answer.
std::string fingerprint_of(const Toolchain& toolchain);

}  // namespace warpmark::builder
