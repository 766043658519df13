#pragma once

#include <cstdint>

namespace warpmark::vgpu {

/// The thousands of video instructions share the row "_video", whose immediate holds this struct.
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
  /// This combines each part's result with the third operand; None packs the results instead.
  Operation then = None;
  uint8_t bits = 32;
  /// A comparison holds for these bits of kLess, kEqual and kGreater.
  uint8_t outcomes = 0;
  bool first_signed = false;
  bool second_signed = false;
  bool result_signed = false;
  bool saturates = false;
};

}  // namespace warpmark::vgpu
