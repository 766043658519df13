// An asynchronous copy is carried out at once; the analyses check that the kernel waits for it.
#include "gpu/vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Operand;
using ptx::Space;

Operand displaced(Operand address, int64_t bytes) {
  address.offset += bytes;
  return address;
}

void guard_since(Emitter& out, size_t first, Slot condition) {
  std::vector<Op>& ops = out.kernel().ops;
  for (size_t i = first; i < ops.size(); ++i) {
    ops[i].guard = condition;
    ops[i].guard_flip = 0;
  }
}

/// The result is false in the lanes that the instruction's own guard turns off.
Slot condition(Emitter& out, const std::string& key, const std::vector<Slot>& arguments) {
  const Slot truth = out.compute("mov.pred", {out.constant(0, kFlag)});
  guard_since(out, out.kernel().ops.size() - 1, kTrueSlot);
  out.append(key, {truth, arguments[0], arguments[1]});
  return truth;
}

void append_transfer(Decoding& in, AccessKind kind, const Operand& address,
                     const std::vector<Slot>& data, unsigned element_bytes) {
  const bool loads = kind == AccessKind::Load;
  append_access(
      in,
      transfer_key(kind, data.size(), {ptx::Type::Unsigned, static_cast<uint8_t>(element_bytes)}),
      data,
      {.space = loads ? Space::Global : Space::Shared,
       .access = kind,
       .bytes = static_cast<uint8_t>(data.size() * element_bytes),
       .elements = static_cast<uint8_t>(data.size())},
      address, copy_notes(in.out, kind));
}

void copy_with_zeros(Decoding& in, const std::vector<Slot>& words, Slot source_bytes) {
  Emitter& out = in.out;
  const Slot bytes = out.constant(words.size() * 4, kWord);
  for (const Slot word : words) out.append("mov.b32", {word, out.constant(0, kWord)});
  const Slot whole = condition(out, "setp.ge.u32", {source_bytes, bytes});
  size_t first = out.kernel().ops.size();
  append_transfer(in, AccessKind::Load, in.operand(1), words, 4);
  guard_since(out, first, whole);
  const Slot partial_bytes = out.compute("rem.u32", {source_bytes, bytes});
  const Slot byte = out.temporary();
  for (size_t at = 0; at + 1 < words.size() * 4; ++at) {
    const Slot present = condition(out, "setp.gt.u32", {partial_bytes, out.constant(at, kWord)});
    first = out.kernel().ops.size();
    append_transfer(in, AccessKind::Load, displaced(in.operand(1), static_cast<int64_t>(at)),
                    {byte}, 1);
    out.append("shl.b32", {byte, byte, out.constant(at % 4 * 8, kWord)});
    out.append("or.b32", {words[at / 4], words[at / 4], byte});
    guard_since(out, first, present);
  }
}

/// Subtracts arrivals, adds pending bytes, and returns the mbarrier's previous state.
Slot update_barrier(Decoding& in, const Operand& address, Space space, Slot arrivals, Slot bytes,
                    AccessNotes::Async async = AccessNotes::Arrives) {
  append_barrier_fence(in.out);
  const Slot state = in.out.temporary();
  append_access(in, "_mbarrier.update", {state, arrivals, bytes},
                {.space = space, .access = AccessKind::Atomic, .bytes = 8}, address,
                {.sharing = Sharing::Atomic, .used_elements = 1, .async = async});
  return state;
}

Slot widened(Decoding& in, size_t operand) {
  return in.out.compute("cvt.u64.u32", {in.source(operand, kWord)});
}

void decode_batch_step(Decoding& in, const std::string& step) {
  in.opcode.expect_nothing_left();
  if (step != "wait_group") in.out.append("_commit_copies", {});
  if (step == "commit_group") return;
  const uint64_t left = step == "wait_all" ? 0 : in.operand(0).value;
  in.out.append("_await_copies", {}).immediate = static_cast<int64_t>(left);
}

}  // namespace

AccessNotes copy_notes(Emitter& out, AccessKind kind) {
  out.kernel().has_async_copies = true;
  return {.used_elements = 0xF,
          .only_copies = true,
          .is_untyped = true,
          .async = kind == AccessKind::Store ? AccessNotes::Copies : AccessNotes::Synchronous};
}

void decode_async_store(Decoding& in) {
  in.opcode.take("weak");
  in.opcode.take_one_of({"v2", "v4"});
  if (!in.opcode.take("mbarrier::complete_tx::bytes") || in.opcode.take_space() != Space::Shared)
    in.opcode.refuse();
  in.opcode.expect_nothing_left();
  const ptx::Type type = in.opcode.type(0);
  std::vector<Slot> data;
  for (const Operand& item : items_of(in.operand(1))) data.push_back(in.out.source(item, type));
  append_transfer(in, AccessKind::Store, in.operand(0), data, type.bytes);
  update_barrier(in, in.operand(2), Space::Shared, in.out.constant(0, kLong),
                 in.out.constant(-(data.size() * type.bytes), kLong), AccessNotes::HandsOver);
}

void decode_async_copy(Decoding& in) {
  if (!in.opcode.take("async")) in.opcode.refuse();
  if (in.opcode.take("bulk")) return decode_bulk_copy(in);
  const std::string step = in.opcode.take_one_of({"commit_group", "wait_group", "wait_all"});
  if (!step.empty()) return decode_batch_step(in, step);
  if (in.opcode.take("mbarrier")) {
    // Without ".noinc" the instruction adds an arrival and makes it at once, so the count stays.
    const Slot count = in.out.constant(in.opcode.take("noinc") ? 1 : 0, kLong);
    in.opcode.take("arrive");
    update_barrier(in, in.operand(0), in.opcode.take_space(), count, in.out.constant(0, kLong),
                   AccessNotes::HandsOver);
    return in.opcode.expect_nothing_left();
  }
  in.opcode.take_one_of({"ca", "cg"});
  in.opcode.take_one_of({"shared", "shared::cta"});
  in.opcode.take("global");
  const size_t operands = in.operands.size() - (in.opcode.take("L2::cache_hint") ? 1 : 0);
  in.opcode.discard({"L2::"});
  in.opcode.expect_nothing_left();
  const uint64_t bytes = in.operand(2).value;
  if (in.operand(2).kind != Operand::Integer || (bytes != 4 && bytes != 8 && bytes != 16))
    in.opcode.refuse();
  std::vector<Slot> words(bytes / 4);
  for (Slot& word : words) word = in.out.temporary();
  if (operands == 3 || (in.operand(3).kind == Operand::Integer && in.operand(3).value == bytes)) {
    append_transfer(in, AccessKind::Load, in.operand(1), words, 4);
  } else {
    copy_with_zeros(in, words, in.source(3, kWord));
  }
  append_transfer(in, AccessKind::Store, in.operand(0), words, 4);
}

void decode_mbarrier(Decoding& in) {
  Emitter& out = in.out;
  const std::string kind =
      in.opcode.take_one_of({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait",
                             "pending_count", "expect_tx"});
  const bool expects_bytes = in.opcode.take("expect_tx");
  const Space space = in.opcode.take_space();
  const bool by_parity = in.opcode.take("parity");
  for (const char* modifier : {"noComplete", "release", "acquire", "relaxed", "cta", "cluster"})
    in.opcode.take(modifier);
  in.opcode.expect_nothing_left();
  out.kernel().threads_communicate = true;
  if (kind == "init") {
    append_access(in, transfer_key(AccessKind::Store, 1, kLong),
                  {out.compute("_mbarrier.state", {in.source(1, kWord)})},
                  {.space = space, .access = AccessKind::Store, .bytes = 8}, in.operand(0),
                  {.sharing = Sharing::Atomic});
  } else if (kind.starts_with("arrive")) {
    Slot count =
        in.operands.size() > 2 && !expects_bytes ? in.source(2, kWord) : out.constant(1, kWord);
    count = out.compute(kind == "arrive_drop" ? "_mbarrier.state" : "cvt.u64.u32", {count});
    const Slot state = update_barrier(in, in.operand(1), space, count,
                                      expects_bytes ? widened(in, 2) : out.constant(0, kLong));
    out.append("mov.u64", {in.destination(0, kLong), state});
  } else if (kind == "expect_tx") {
    update_barrier(in, in.operand(0), space, out.constant(0, kLong), widened(in, 1));
  } else if (kind.ends_with("wait")) {
    const Slot state = out.temporary();
    append_access(in, transfer_key(AccessKind::Load, 1, kLong), {state},
                  {.space = space, .bytes = 8}, in.operand(1),
                  {.sharing = Sharing::Atomic,
                   .used_elements = 1,
                   .decides = true,
                   .async = AccessNotes::Awaits});
    const Slot awaited = by_parity
                             ? out.compute("and.b32", {in.source(2, kWord), out.constant(1, kWord)})
                             : out.compute("_mbarrier.phase", {in.source(2, kLong)});
    out.append("setp.ne.u32",
               {in.destination(0, kFlag), out.compute("_mbarrier.phase", {state}), awaited});
  } else if (kind == "pending_count") {
    out.append("_mbarrier.pending", {in.destination(0, kWord), in.source(1, kLong)});
  } else if (kind != "inval") {
    in.opcode.refuse();
  }
}

}  // namespace warpmark::vgpu
