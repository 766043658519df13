// Copies into shared memory and the barriers that go with them. A copy is done at once here.
#include "vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Operand;
using ptx::Space;

Operand displaced(Operand address, int64_t bytes) {
  address.offset += bytes;
  return address;
}

/// Puts the operations from `first` on under a further condition.
void guard_since(Emitter& out, size_t first, Slot condition) {
  std::vector<Op>& ops = out.kernel().ops;
  for (size_t i = first; i < ops.size(); ++i) {
    ops[i].guard = condition;
    ops[i].guard_flip = 0;
  }
}

/// With the instruction's own guard in it.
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
      address, {.used_elements = 0xF, .only_copies = true});
}

/// A source that is shorter than the copy is filled up with zeros.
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

Slot arrive(Decoding& in, const Operand& address, Space space, Slot count, bool leaves) {
  Emitter& out = in.out;
  append_fence(out, true);
  const Slot state = out.temporary();
  const Slot wide = out.compute("cvt.u64.u32", {count});
  append_access(in, "_mbarrier.arrive", {state, wide, leaves ? wide : out.constant(0, kLong)},
                {.space = space, .access = AccessKind::Atomic, .bytes = 8}, address,
                {.sharing = Sharing::Atomic, .used_elements = 1});
  return state;
}

}  // namespace

void decode_async_copy(Decoding& in) {
  if (!in.opcode.take("async")) in.opcode.refuse();
  if (!in.opcode.take_one_of({"commit_group", "wait_group", "wait_all"}).empty())
    return in.opcode.expect_nothing_left();
  if (in.opcode.take("mbarrier")) {
    // Without ".noinc" it adds one arrival and makes it at once.
    const Slot count = in.out.constant(in.opcode.take("noinc") ? 1 : 0, kWord);
    in.opcode.take("arrive");
    arrive(in, in.operand(0), in.opcode.take_space(), count, false);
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
  const std::string kind = in.opcode.take_one_of(
      {"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"});
  const Space space = in.opcode.take_space();
  const bool by_parity = in.opcode.take("parity");
  for (const char* modifier : {"noComplete", "release", "acquire", "relaxed", "cta"})
    in.opcode.take(modifier);
  in.opcode.expect_nothing_left();
  out.kernel().threads_communicate = true;
  if (kind == "init") {
    append_access(in, transfer_key(AccessKind::Store, 1, kLong),
                  {out.compute("_mbarrier.state", {in.source(1, kWord)})},
                  {.space = space, .access = AccessKind::Store, .bytes = 8}, in.operand(0),
                  {.sharing = Sharing::Atomic});
  } else if (kind.starts_with("arrive")) {
    const Slot count = in.operands.size() > 2 ? in.source(2, kWord) : out.constant(1, kWord);
    const Slot state = arrive(in, in.operand(1), space, count, kind == "arrive_drop");
    out.append("mov.u64", {in.destination(0, kLong), state});
  } else if (kind.ends_with("wait")) {
    const Slot state = out.temporary();
    append_access(in, transfer_key(AccessKind::Load, 1, kLong), {state},
                  {.space = space, .bytes = 8}, in.operand(1),
                  {.sharing = Sharing::Atomic, .used_elements = 1, .decides = true});
    const Slot awaited = by_parity
                             ? out.compute("and.b32", {in.source(2, kWord), out.constant(1, kWord)})
                             : out.compute("_mbarrier.phase", {in.source(2, kLong)});
    out.append("setp.ne.u32",
               {in.destination(0, kFlag), out.compute("_mbarrier.phase", {state}), awaited});
  } else if (kind == "pending_count") {
    out.append("cvt.u32.u64", {in.destination(0, kWord), in.source(1, kLong)});
  } else if (kind != "inval") {
    in.opcode.refuse();
  }
}

}  // namespace warpmark::vgpu
