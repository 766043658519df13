#pragma once

#include <cstdint>

namespace warpmark::vgpu {

/// What a video instruction does to the parts of its words. There are thousands of forms, so
/// they share the row "_video", which finds this in its immediate.
struct Video {
  enum Operation : uint8_t {
    None,
    Add,
    Subtract,
    Distance,
    Mean,
    Least,
    Most,
    ShiftLeft,
    ShiftRight,
    Compare
  };
  static constexpr uint8_t kLess = 1;
  static constexpr uint8_t kEqual = 2;
  static constexpr uint8_t kGreater = 4;

  Operation operation = None;
  /// Combines each part's result with the third operand; None packs the results.
  Operation then = None;
  uint8_t bits = 32;
  /// Those for which a comparison holds.
  uint8_t outcomes = 0;
  bool first_signed = false;
  bool second_signed = false;
  bool result_signed = false;
  bool saturates = false;
};

}  // namespace warpmark::vgpu
