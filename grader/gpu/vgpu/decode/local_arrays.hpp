#pragma once

#include <map>
#include <optional>
#include <set>

#include "gpu/vgpu/decode/emitter.hpp"

namespace warpmark::vgpu {

/// nvcc declares all of a function's local variables as one byte array, and takes the address of
/// each with an "add.u64". Those additions show the boundaries between the variables.
class LocalArrays {
 public:
  explicit LocalArrays(Emitter& out);

  /// If the instruction takes an array's address, returns a copy that gives the tagged address.
  std::optional<ptx::Instruction> with_tag(const ptx::Instruction& instruction) const;

 private:
  std::optional<uint64_t> offset_taken(const ptx::Instruction& instruction) const;

  std::set<uint64_t> base_registers_;
  std::map<uint64_t, uint64_t> tags_;
};

}  // namespace warpmark::vgpu
