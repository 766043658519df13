#pragma once

#include "vgpu/decode/emitter.hpp"
#include "vgpu/decode/opcode.hpp"

/// One function for each family of instructions whose operands are more than a row's.
namespace warpmark::vgpu {

struct Decoding {
  Emitter& out;
  Opcode opcode;
  const std::vector<ptx::Operand>& operands;

  const ptx::Operand& operand(size_t index) const {
    if (index >= operands.size()) opcode.refuse();
    return operands[index];
  }
  Slot source(size_t index, ptx::Type type) const { return out.source(operand(index), type); }
  Slot destination(size_t index, ptx::Type type) const {
    return out.destination(operand(index), type);
  }
};

/// The items of a list, or the operand by itself.
inline std::vector<ptx::Operand> items_of(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::List ? operand.items : std::vector{operand};
}

/// Anything that is one row, with its rounding, flushing and saturation.
void decode_arithmetic(Decoding& in);
void decode_carrying(Decoding& in);
void decode_comparison(Decoding& in);
void decode_conversion(Decoding& in);
void decode_move(Decoding& in);

void decode_load(Decoding& in);
void decode_store(Decoding& in);
void decode_atomic(Decoding& in);
void decode_fence(Decoding& in);
void decode_address_conversion(Decoding& in);
void decode_space_test(Decoding& in);

/// The target stays an instruction number until the function is complete.
void decode_branch(Decoding& in);
void decode_call(Decoding& in);
void decode_return(Decoding& in);
void decode_barrier(Decoding& in);
void decode_collective(Decoding& in);

/// The operand of a call that names the function or holds its address.
const ptx::Operand* callee_of(const std::vector<ptx::Operand>& operands);

}  // namespace warpmark::vgpu
