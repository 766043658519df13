#pragma once

#include <vector>

#include "gpu/vgpu/kernel.hpp"

/// How values go from register to register, so that an undefined one can be followed.
namespace warpmark::vgpu {

enum class Shuffle : uint8_t { Up, Down, Butterfly, Index };

/// One instruction. Its operands are indices into ValueFlow::registers.
struct ValueStep {
  enum Rule : uint8_t {
    /// The results depend on all sources.
    Compute,
    Copy,
    /// It puts parts together, of which some may be padding.
    Pack,
    /// The third source chooses one of the first two.
    Select,
    /// Either of the first two sources settles the result by being 0, or by being true.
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
  /// The bits of `watches`. The lower ones stand for one unset register each.
  static constexpr size_t kMostUnset = 62;
  static constexpr uint64_t kAnyRun = uint64_t{1} << kMostUnset;
  static constexpr uint64_t kFrames = kAnyRun << 1;

  /// The first stands for whatever is no register, and the next ones for the unset registers.
  std::vector<Register> registers = std::vector<Register>(1 + kMostUnset);
  size_t unset_count = 0;
  /// Whether local arrays count as undefined until they are written.
  bool checks_local_arrays = false;
  /// By operation: its instruction's step, if it is the one that stands for the instruction, and
  /// what is used from there to the end of its straight run.
  std::vector<ValueStep> steps;
  std::vector<uint64_t> watches;

  static constexpr uint64_t watch_of(uint32_t index) {
    return index - 1 < kMostUnset ? uint64_t{1} << (index - 1) : 0;
  }
};

}  // namespace warpmark::vgpu
