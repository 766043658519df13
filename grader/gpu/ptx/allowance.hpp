#pragma once

#include <cstdint>

#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// The memory that trees may still take. A few characters of text can stand for a hundred bytes
/// of tree, so a limit on the text is not enough.
class Allowance {
 public:
  /// Holds about 30 MB of instructions; a Thrust sort has 2 MB.
  static constexpr uint64_t kUsualBytes = uint64_t{384} << 20;

  explicit Allowance(uint64_t bytes = kUsualBytes) : left_(static_cast<int64_t>(bytes)) {}

  /// Once it has thrown, it always does.
  void spend(uint64_t bytes) {
    left_ -= static_cast<int64_t>(bytes);
    if (left_ < 0) throw Unsupported("so much device code");
  }

  /// For an entry of a table, under its name.
  void spend_on_entry(std::string_view name) { spend(160 + name.size()); }

 private:
  int64_t left_;
};

}  // namespace warpmark::ptx
