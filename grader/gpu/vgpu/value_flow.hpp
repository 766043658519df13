#pragma once

#include <vector>

#include "gpu/vgpu/kernel.hpp"

/// Describes the data flow between registers, so that an undefined value can be followed.
namespace warpmark::vgpu {

enum class Shuffle : uint8_t { Up, Down, Butterfly, Index };

/// A step describes one instruction. Its operands are indices into ValueFlow::registers.
struct ValueStep {
  enum Rule : uint8_t {
    Compute,
    Copy,
    /// Pack puts parts together, of which some may be padding.
    Pack,
    Select,
    /// One of the first two sources fixes a Product by being 0, and an Either by being true.
    Product,
    Either,
    Exchange,
    Load,
    Store,
    Atomic,
    Call
  };

  Rule rule = Compute;
  Shuffle mode = Shuffle::Index;
  uint32_t guard = 0;
  uint32_t address = 0;
  std::vector<uint32_t> results;
  std::vector<uint32_t> sources;
};

struct ValueFlow {
  /// The low bits of `watches` stand for one unset register each.
  static constexpr size_t kMostUnset = 62;
  static constexpr uint64_t kAnyRun = uint64_t{1} << kMostUnset;
  static constexpr uint64_t kFrames = kAnyRun << 1;

  /// Entry 0 stands for any operand that is no register; the unset registers follow it.
  std::vector<Register> registers = std::vector<Register>(1 + kMostUnset);
  size_t unset_count = 0;
  bool checks_local_arrays = false;
  /// Both are indexed by operation. An instruction's step is stored at its main operation, and a
  /// watch covers all that is used up to the next control operation.
  std::vector<ValueStep> steps;
  std::vector<uint64_t> watches;

  static constexpr uint64_t watch_of(uint32_t index) {
    return index - 1 < kMostUnset ? uint64_t{1} << (index - 1) : 0;
  }
};

}  // namespace warpmark::vgpu
