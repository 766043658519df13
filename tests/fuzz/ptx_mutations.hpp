#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpmark::test {

/// The text with a few of its words dropped, or replaced by others of its own or by extreme ones.
std::string mutated(std::string_view ptx, uint64_t seed);

struct Attempt {
  /// Empty if the kernel ran, with or without a fault.
  std::string refusal;
  std::string output;
};

/// Loads a module and briefly runs its kernel `k` with every analysis. Each word of the kernel's
/// parameters points to the same small array.
Attempt try_to_run(const std::string& ptx);

}  // namespace warpmark::test
