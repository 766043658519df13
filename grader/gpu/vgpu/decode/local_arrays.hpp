#pragma once

#include <map>
#include <optional>
#include <set>

#include "gpu/vgpu/decode/emitter.hpp"

namespace warpmark::vgpu {

/// nvcc declares all of a function's local variables as one array of bytes, and takes the address
/// of each with an "add.u64" to that array's. Those additions show where the variables part.
class LocalArrays {
 public:
  /// Adds those of the function that has just begun to the kernel's.
  explicit LocalArrays(Emitter& out);

  /// If the instruction takes an array's address: the same, giving the address with its tag.
  std::optional<ptx::Instruction> with_tag(const ptx::Instruction& instruction) const;

 private:
  std::optional<uint64_t> offset_taken(const ptx::Instruction& instruction) const;

  std::set<uint64_t> base_registers_;
  /// Offsets and their tags.
  std::map<uint64_t, uint64_t> tags_;
};

}  // namespace warpmark::vgpu
