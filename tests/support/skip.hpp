#pragma once

#include <string>

namespace warpmark::test {

/// Prints the reason, so that CTest reports the suite as skipped unless another of its tests fails.
void skip(const std::string& reason);

}  // namespace warpmark::test
