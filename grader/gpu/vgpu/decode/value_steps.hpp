#pragma once

#include <map>

#include "gpu/vgpu/decode/emitter.hpp"
#include "gpu/vgpu/value_flow.hpp"

namespace warpmark::vgpu {

class ValueSteps {
 public:
  explicit ValueSteps(Emitter& out) : out_(out) {}

  /// The emitter must have begun the function already.
  void begin_function(const std::vector<RegisterUse>& uses);
  void add(const ptx::Instruction& instruction, size_t first_op);
  void finish();

 private:
  uint32_t index_of(const ptx::Operand& operand);
  void note_library(const ptx::Instruction& instruction);

  Emitter& out_;
  ValueFlow flow_;
  std::map<Slot, uint32_t> indices_;
  /// CUB and Thrust compute with the unwritten rest of a tile, and drop it later.
  bool uses_library_ = false;
};

}  // namespace warpmark::vgpu
