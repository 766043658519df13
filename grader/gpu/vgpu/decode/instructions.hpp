#pragma once

#include "gpu/vgpu/decode/emitter.hpp"
#include "gpu/vgpu/decode/opcode.hpp"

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

inline std::vector<ptx::Operand> items_of(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::List ? operand.items : std::vector{operand};
}

/// Branches are not decoded here, since they belong to the Flow.
void decode_instruction(Emitter& out, const ptx::Instruction& instruction);

std::string transfer_key(AccessKind kind, size_t elements, ptx::Type type);
/// `access` gives the operation's space, kind and size.
void append_access(Decoding& in, const std::string& key, const std::vector<Slot>& data, Op access,
                   const ptx::Operand& address, AccessNotes notes);
/// Here `access` also gives the address, in its first slot.
void append_access(Emitter& out, const std::string& key, const std::vector<Slot>& data,
                   const Op& access, AccessNotes notes);
/// A hidden access never runs by itself, but only when the handler of an earlier operation calls
/// it. The slots hold its address and then its data, in words or in one narrower element.
void append_hidden_access(Emitter& out, AccessKind kind, ptx::Space space, unsigned bytes,
                          const std::vector<Slot>& slots, AccessNotes notes);
void hide_last_operation(Emitter& out);
/// Returns a slot with the address that the operand names, in 64 bits.
Slot full_address(Emitter& out, const ptx::Operand& address);
void append_collective(Emitter& out, const std::string& key, const std::vector<Slot>& slots,
                       Slot members);
void append_fence(Emitter& out, bool within_block);
/// An mbarrier may be another block's, so its fence reaches as far as the cluster does.
void append_barrier_fence(Emitter& out);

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

void decode_async_copy(Decoding& in);
void decode_bulk_copy(Decoding& in);
void decode_async_store(Decoding& in);
void decode_mbarrier(Decoding& in);
/// These notes mark the two halves of an asynchronous copy into shared memory.
AccessNotes copy_notes(Emitter& out, AccessKind kind);

void decode_rank_mapping(Decoding& in);
void decode_texture_access(Decoding& in);
void decode_surface_access(Decoding& in);
void decode_warpgroup_operation(Decoding& in);

/// Gathers the warp, all of which a tensor core needs.
void begin_matrix_instruction(Decoding& in);
std::vector<Slot> registers_in(Decoding& in, size_t operand, bool are_written, unsigned bytes);
void decode_matrix_operation(Decoding& in);
void decode_tile_move(Decoding& in);

void decode_call(Decoding& in);
void decode_return(Decoding& in);
void decode_barrier(Decoding& in);
void decode_collective(Decoding& in);

const ptx::Operand* callee_of(const std::vector<ptx::Operand>& operands);

}  // namespace warpmark::vgpu
