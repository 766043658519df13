#pragma once

#include <string>

namespace warpmark::test {

/// Says why a test cannot run on this machine. CTest then reports it as skipped, unless another
/// test of the same suite fails.
void skip(const std::string& reason);

}  // namespace warpmark::test
