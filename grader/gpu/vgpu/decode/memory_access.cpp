#include "gpu/vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Space;
using ptx::Type;

void note_communication(Kernel& kernel, Space space) {
  kernel.threads_communicate = true;
  if (space != Space::Shared) kernel.blocks_communicate = true;
}

struct Ordering {
  Sharing sharing = Sharing::Plain;
  bool releases = false;
  bool acquires = false;
  bool within_block = false;

  Sharing atomic() const { return within_block ? Sharing::BlockAtomic : Sharing::Atomic; }
};

/// Takes out ordering, scope and cache hints. The virtual GPU's memory is sequentially consistent,
/// so ordering changes no result: it tells the scheduler and the race analysis what is meant.
Ordering take_ordering(Opcode& opcode) {
  const std::string order = opcode.take_one_of({"release", "acq_rel", "sc", "relaxed", "acquire"});
  Ordering ordering{
      .releases = order == "release" || order == "acq_rel" || order == "sc",
      .acquires = order.starts_with("acq"),
      .within_block = opcode.take_one_of({"cta", "gpu", "sys", "gl", "cluster"}) == "cta"};
  if (!order.empty()) ordering.sharing = ordering.atomic();
  if (opcode.take("volatile")) ordering.sharing = Sharing::Volatile;
  opcode.take_one_of({"weak", "mmio"});
  opcode.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  opcode.take("nc");
  opcode.discard({"L1::", "L2::"});
  return ordering;
}

void apply(const Ordering& ordering, Emitter& out, Space space) {
  if (ordering.sharing == Sharing::Plain || space == Space::Local) return;
  note_communication(out.kernel(), space);
  if (!ordering.releases) return;
  append_fence(out, ordering.within_block);
  out.kernel().has_block_fences |= ordering.within_block;
}

void note_results(const Emitter& out, const ptx::Operand& results, AccessNotes& notes) {
  unsigned element = 1;
  notes.only_copies = true;
  for (const ptx::Operand& item : items_of(results)) {
    const RegisterUse use = out.use_of(item);
    if (use.read) notes.used_elements |= static_cast<uint8_t>(element);
    notes.decides |= use.decides;
    notes.only_copies &= !use.computed_with;
    element <<= 1;
  }
}

std::string transfer_suffix(Type type) {
  return (type.kind == Type::Signed && type.bytes < 4 ? ".s" : ".u") +
         std::to_string(type.bytes * 8);
}

void decode_transfer(Decoding& in, AccessKind kind, const ptx::Operand& address,
                     const ptx::Operand& data) {
  const Space space = in.opcode.take_space();
  const Ordering ordering = take_ordering(in.opcode);
  apply(ordering, in.out, space);
  in.opcode.take_one_of({"v2", "v4"});
  in.opcode.expect_nothing_left();
  const Type type = in.opcode.type(0);
  const bool loads = kind == AccessKind::Load;
  std::vector<Slot> slots;
  for (const ptx::Operand& item : items_of(data))
    slots.push_back(loads ? in.out.destination(item, type) : in.out.source(item, type));

  const bool is_address = address.kind == ptx::Operand::Address;
  const protocol::Parameter* parameter =
      is_address && loads ? in.out.kernel_parameter(address.items[0]) : nullptr;
  if (parameter && address.offset >= 0 &&
      address.offset + slots.size() * type.bytes <= parameter->bytes) {
    for (size_t i = 0; i < slots.size(); ++i) {
      in.out.append("_parameter" + transfer_suffix(type), {slots[i]}).immediate =
          address.offset + static_cast<int64_t>(parameter->offset + i * type.bytes);
    }
    return;
  }
  AccessNotes notes{ordering.sharing};
  if (loads) note_results(in.out, data, notes);
  append_access(in, transfer_key(kind, slots.size(), type), slots,
                {.space = space,
                 .access = kind,
                 .bytes = static_cast<uint8_t>(slots.size() * type.bytes),
                 .elements = static_cast<uint8_t>(slots.size())},
                address, notes);
}

uint64_t window_of(Space space) {
  switch (space) {
    case Space::Shared: return kSharedWindow;
    case Space::Local: return kLocalWindow;
    case Space::Param: return kParamWindow;
    default: return 0;
  }
}

Slot lies_in(Emitter& out, Space space, Slot address) {
  const auto within = [&](uint64_t base, uint64_t bytes) {
    return out.compute("_within", {address, out.constant(base, kLong), out.constant(bytes, kLong)});
  };
  if (window_of(space) != 0) return within(window_of(space), kWindowBytes);
  // Constant memory has no window; each constant is an allocation of its own.
  Slot is_constant = out.constant(0, kFlag);
  for (const VariableSymbol& symbol : out.image().constants())
    is_constant =
        out.compute("or.pred", {is_constant, within(symbol.address, symbol.variable->bytes)});
  if (space == Space::Const) return is_constant;
  const Slot is_allocated = within(protocol::kDeviceBase, -protocol::kDeviceBase);
  // PTX puts the parameters' window inside the global one.
  return out.compute("or.pred", {out.compute("xor.pred", {is_allocated, is_constant}),
                                 within(kParamWindow, kWindowBytes)});
}

}  // namespace

std::string transfer_key(AccessKind kind, size_t elements, Type type) {
  return (kind == AccessKind::Load ? "_load.v" : "_store.v") + std::to_string(elements) +
         transfer_suffix(type);
}

void append_access(Emitter& out, const std::string& key, const std::vector<Slot>& data,
                   const Op& access, AccessNotes notes) {
  std::vector<Slot> slots{access.slots[0]};
  slots.insert(slots.end(), data.begin(), data.end());
  Op& op = out.append(key, slots);
  op.immediate = access.immediate;
  op.space = access.space;
  op.access = access.access;
  op.bytes = access.bytes;
  op.elements = access.elements;
  op.narrow_address = access.narrow_address;
  op.polls = notes.sharing != Sharing::Plain && notes.decides;
  notes.in_library = out.is_in_library();
  out.kernel().notes.back().access = notes;
}

void append_access(Decoding& in, const std::string& key, const std::vector<Slot>& data, Op access,
                   const ptx::Operand& address, AccessNotes notes) {
  in.out.address(address, access.space, access);
  append_access(in.out, key, data, access, notes);
  if (access.space == Space::Param ||
      (access.space == Space::Local && address.items[0].kind == ptx::Operand::Variable)) {
    in.out.kernel().notes.back().unit = Unit::Free;
  }
}

void hide_last_operation(Emitter& out) {
  Op& op = out.kernel().ops.back();
  op.guard = kTrueSlot;
  op.guard_flip = kAllLanes;
}

void append_hidden_access(Emitter& out, AccessKind kind, Space space, unsigned bytes,
                          const std::vector<Slot>& slots, AccessNotes notes) {
  const auto elements = static_cast<uint8_t>((bytes + 3) / 4);
  append_access(
      out, transfer_key(kind, elements, {Type::Unsigned, static_cast<uint8_t>(bytes / elements)}),
      {slots.begin() + 1, slots.begin() + 1 + elements},
      {.slots = {slots[0]},
       .space = space,
       .access = kind,
       .bytes = static_cast<uint8_t>(bytes),
       .elements = elements},
      notes);
  hide_last_operation(out);
}

Slot full_address(Emitter& out, const ptx::Operand& address) {
  Op access;
  out.address(address, Space::Generic, access);
  const auto offset = static_cast<uint64_t>(access.immediate);
  if (!access.narrow_address)
    return out.compute("add.u64", {access.slots[0], out.constant(offset, kLong)});
  return out.compute("cvt.u64.u32",
                     {out.compute("add.u32", {access.slots[0], out.constant(offset, kWord)})});
}

void append_fence(Emitter& out, bool within_block) {
  note_communication(out.kernel(), within_block ? Space::Shared : Space::Global);
  out.kernel().has_fences = true;
  out.append("_fence", {}).immediate = within_block ? 1 : 0;
}

void append_barrier_fence(Emitter& out) {
  out.kernel().threads_communicate = out.kernel().has_fences = true;
  out.append("_fence_for_cluster", {});
}

void decode_load(Decoding& in) {
  decode_transfer(in, AccessKind::Load, in.operand(1), in.operand(0));
}

void decode_store(Decoding& in) {
  if (in.opcode.take("async")) return decode_async_store(in);
  decode_transfer(in, AccessKind::Store, in.operand(0), in.operand(1));
}

void decode_atomic(Decoding& in) {
  const size_t address = in.opcode.mnemonic == "red" ? 0 : 1;
  const Space space = in.opcode.take_space();
  Ordering ordering = take_ordering(in.opcode);
  AccessNotes notes{ordering.sharing = ordering.atomic()};
  if (address > 0) note_results(in.out, in.operand(0), notes);
  notes.only_copies = false;
  notes.uses_result = notes.used_elements != 0;
  in.out.kernel().sees_warp_order |= notes.uses_result;
  if (space == Space::Shared || notes.uses_result || ordering.releases || ordering.within_block) {
    apply(ordering, in.out, space);
  } else {
    in.out.kernel().threads_communicate = in.out.kernel().accumulates = true;
  }
  notes.acquires = ordering.acquires;
  const std::string update =
      Opcode(in.opcode).take_one_of({"cas", "exch", "min", "max", "and", "or"});
  const bool compares = update == "cas";
  if (update != "exch") notes.used_elements = 1;
  if (update != "exch" && !update.empty())
    notes.update = compares ? AccessNotes::CompareAndSwap : AccessNotes::Monotone;
  in.opcode.mnemonic = "atom";
  in.opcode.take_one_of({"v2", "v4"});
  const std::string key = in.opcode.key();
  const Type type = in.out.row(key).operands.at(0);
  if (update == "min" || update == "max") notes.arithmetic = AccessNotes::Extreme;
  if (update.empty() && !Opcode(in.opcode).take("xor") && !Opcode(in.opcode).take("noftz"))
    notes.arithmetic = type.kind == Type::Float ? AccessNotes::RealSum : AccessNotes::IntegerSum;
  const std::vector<ptx::Operand> values = items_of(in.operand(address + 1));
  const std::vector<ptx::Operand> results =
      address > 0 ? items_of(in.operand(0)) : std::vector<ptx::Operand>(values.size());
  if (results.size() != values.size()) in.opcode.refuse();
  // Each element of a vector is atomic by itself.
  ptx::Operand place = in.operand(address);
  for (size_t i = 0; i < values.size(); ++i, place.offset += type.bytes) {
    const Slot value = in.out.source(values[i], type);
    append_access(in, key,
                  {in.out.destination(results[i], type), value,
                   compares ? in.source(address + 2, type) : value},
                  {.space = space, .access = AccessKind::Atomic, .bytes = type.bytes}, place,
                  notes);
  }
}

void decode_fence(Decoding& in) {
  // Asynchronous copies are done at once, so these fences have nothing to order.
  if (in.opcode.take("proxy") || in.opcode.take("mbarrier_init")) return;
  const Ordering ordering = take_ordering(in.opcode);
  in.opcode.expect_nothing_left();
  append_fence(in.out, ordering.within_block);
  in.out.kernel().has_block_fences |= ordering.within_block;
}

void decode_address_conversion(Decoding& in) {
  const bool from_generic = in.opcode.take("to");
  const uint64_t window = window_of(in.opcode.take_space());
  in.opcode.expect_nothing_left();
  const Slot source = in.source(1, kLong);
  if (window == 0) {
    in.out.append("mov.u64", {in.destination(0, kLong), source});
  } else {
    in.out.append(from_generic ? "sub.u64" : "add.u64",
                  {in.destination(0, kLong), source, in.out.constant(window, kLong)});
  }
}

void decode_rank_mapping(Decoding& in) {
  const uint64_t window = in.opcode.take_space() == Space::Generic ? kSharedWindow : 0;
  in.opcode.expect_nothing_left();
  const Type type = in.opcode.type(0);
  Emitter& out = in.out;
  const Slot address = out.compute("sub.u64", {in.source(1, kLong), out.constant(window, kLong)});
  if (in.opcode.mnemonic == "getctarank") {
    out.append("_rank_of", {in.destination(0, kWord), address});
    return;
  }
  const Slot mapped = out.compute("_in_rank", {address, in.source(2, kWord)});
  const Slot placed = out.compute("add.u64", {mapped, out.constant(window, kLong)});
  out.append(type.bytes == 8 ? "mov.u64" : "cvt.u32.u64", {in.destination(0, type), placed});
}

void decode_space_test(Decoding& in) {
  const Space space = in.opcode.take_space();
  in.opcode.expect_nothing_left();
  const Slot answer = lies_in(in.out, space, in.source(1, kLong));
  in.out.append("mov.pred", {in.destination(0, kFlag), answer});
}

}  // namespace warpmark::vgpu
