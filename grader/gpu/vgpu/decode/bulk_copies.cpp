#include "gpu/vgpu/bulk_copy.hpp"
#include "gpu/vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

void append_bulk_steps(Emitter& out, const BulkCopy& copy, ptx::Space source_space) {
  const std::vector<Slot> piece{out.temporary(), out.temporary(), out.temporary(), out.temporary(),
                                out.temporary()};
  const std::vector<Slot> byte{piece[0], out.temporary()};
  const AccessNotes loading{.used_elements = 0xF, .only_copies = true, .is_untyped = true};
  const AccessNotes storing =
      copy.fills_shared ? copy_notes(out, AccessKind::Store) : AccessNotes{.is_untyped = true};
  const ptx::Space target_space = copy.fills_shared ? ptx::Space::Shared : ptx::Space::Global;
  out.append("_bulk_copy", {}).immediate = std::ssize(out.kernel().details);
  out.kernel().details.emplace_back(copy);
  append_hidden_access(out, AccessKind::Load, source_space, BulkCopy::kPieceBytes, piece, loading);
  append_hidden_access(out, AccessKind::Load, source_space, 1, byte, loading);
  append_hidden_access(out, AccessKind::Store, target_space, BulkCopy::kPieceBytes, piece, storing);
  append_hidden_access(out, AccessKind::Store, target_space, 1, byte, storing);
  if (!copy.fills_shared) return;
  append_access(
      out, "_mbarrier.update", {out.temporary(), out.constant(0, kLong), out.temporary()},
      {.slots = {piece[0]}, .space = ptx::Space::Shared, .access = AccessKind::Atomic, .bytes = 8},
      {.sharing = Sharing::Atomic, .used_elements = 1, .async = AccessNotes::HandsOver});
  hide_last_operation(out);
}

}  // namespace

void decode_bulk_copy(Decoding& in) {
  Emitter& out = in.out;
  Opcode& opcode = in.opcode;
  // A copy out of shared memory is done at once, so its batches have nothing to wait for.
  if (!opcode.take_one_of({"prefetch", "commit_group", "wait_group"}).empty()) return;
  const bool is_box = opcode.take("tensor");
  const std::string rank = opcode.take_one_of({"1d", "2d", "3d", "4d", "5d"});
  const bool multicasts = opcode.take("multicast::cluster");
  const bool has_global = opcode.take("global");
  BulkCopy copy{.fills_shared = opcode.take("mbarrier::complete_tx::bytes")};
  if (copy.fills_shared == opcode.take("bulk_group") || is_box == rank.empty()) opcode.refuse();
  opcode.discard({"L2::", "shared", "tile"});
  opcode.expect_nothing_left();
  copy.target = full_address(out, in.operand(0));
  copy.source = full_address(out, in.operand(1));
  size_t next = 2;
  if (is_box) {
    const ptx::Operand& map = in.operand(copy.fills_shared ? 1 : 0);
    if (map.items.size() != 2) opcode.refuse();
    for (const ptx::Operand& item : items_of(map.items[1]))
      copy.coordinates.push_back(out.source(item, kWord));
    if (std::ssize(copy.coordinates) != rank[0] - '0') opcode.refuse();
  } else {
    copy.bytes = in.source(next++, kWord);
  }
  if (copy.fills_shared) copy.barrier = full_address(out, in.operand(next++));
  if (multicasts) copy.ranks = in.source(next, kWord);
  out.kernel().threads_communicate = out.kernel().has_fences = true;
  append_bulk_steps(out, copy,
                    copy.fills_shared && has_global ? ptx::Space::Global : ptx::Space::Shared);
}

}  // namespace warpmark::vgpu
