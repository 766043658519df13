#pragma once

#include <optional>

#include "marking/benchmark/reading.hpp"

namespace warpmark::benchmark {

/// A misplacement is a piece of the array that is copied from or to the wrong host address.
struct Misplacement {
  Section section = kUpload;
  const trace::Call* copy = nullptr;
  /// The piece starts at `element`, but is copied from or to `host_element`.
  uint64_t element = 0;
  uint64_t host_element = 0;
  /// This is set if the host array could be a full-size staging buffer, which would be correct.
  bool may_be_staged = false;
};

/// Only buffers of the whole array's size are judged, since the host's own writes are not traced.
std::optional<Misplacement> first_misplaced(const Reading& reading);

}  // namespace warpmark::benchmark
