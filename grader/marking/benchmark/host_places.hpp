#pragma once

#include <optional>

#include "marking/benchmark/reading.hpp"

namespace warpmark::benchmark {

/// A piece of the array that is copied from or to the wrong place on the host.
struct Misplacement {
  Section section = kUpload;
  const trace::Call* copy = nullptr;
  /// The piece's first element, and the element of the host's array that is used for it.
  uint64_t element = 0;
  uint64_t host_element = 0;
  /// The host's array may also be a staging buffer that is far larger than it needs to be.
  bool may_be_staged = false;
};

/// What the host does between two copies cannot be seen, so a buffer that is not the whole array's
/// may be used in any way.
std::optional<Misplacement> first_misplaced(const Reading& reading);

}  // namespace warpmark::benchmark
