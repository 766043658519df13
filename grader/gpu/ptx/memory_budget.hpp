#pragma once

#include <cstdint>

#include "gpu/ptx/module.hpp"

namespace warpmark::ptx {

/// Limits the memory of syntax trees. A limit on the text is not enough, since a few characters can
/// expand to a hundred bytes of tree.
class MemoryBudget {
 public:
  /// The default fits about 30 MB of PTX instructions; a Thrust sort has 2 MB.
  static constexpr uint64_t kUsualBytes = uint64_t{384} << 20;

  explicit MemoryBudget(uint64_t bytes = kUsualBytes) : left_(static_cast<int64_t>(bytes)) {}

  /// Throws Unsupported when the limit is exceeded, and on every later call.
  void spend(uint64_t bytes) {
    left_ -= static_cast<int64_t>(bytes);
    if (left_ < 0) throw Unsupported("so much device code");
  }

  void spend_on_entry(std::string_view name) { spend(160 + name.size()); }

 private:
  int64_t left_;
};

}  // namespace warpmark::ptx
