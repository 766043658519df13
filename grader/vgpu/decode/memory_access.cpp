#include "vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

using ptx::Space;
using ptx::Type;

void note_communication(Kernel& kernel, Space space) {
  kernel.threads_communicate = true;
  if (space != Space::Shared) kernel.blocks_communicate = true;
}

/// Takes out ordering, scope and cache hints. The virtual GPU's memory is sequentially consistent,
/// so ordering only tells it that threads may wait for each other.
bool take_ordering(Opcode& opcode) {
  const bool ordered =
      !opcode.take_one_of({"volatile", "relaxed", "acquire", "release", "acq_rel", "sc"}).empty();
  opcode.take_one_of({"cta", "gpu", "sys", "gl", "cluster"});
  opcode.take_one_of({"weak"});
  opcode.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  opcode.take("nc");
  opcode.discard({"L1::", "L2::"});
  return ordered;
}

/// Loads and stores move bits; only a narrow load cares for the sign.
std::string transfer_suffix(Type type) {
  return (type.kind == Type::Signed && type.bytes < 4 ? ".s" : ".u") +
         std::to_string(type.bytes * 8);
}

void append_access(Decoding& in, const std::string& key, const std::vector<Slot>& data, Op access,
                   const ptx::Operand& address) {
  in.out.address(address, access.space, access);
  std::vector<Slot> slots{access.slots[0]};
  slots.insert(slots.end(), data.begin(), data.end());
  Op& op = in.out.append(key, slots);
  op.immediate = access.immediate;
  op.space = access.space;
  op.access = access.access;
  op.bytes = access.bytes;
  op.narrow_address = access.narrow_address;
  if (op.space == Space::Param ||
      (op.space == Space::Local && address.items[0].kind == ptx::Operand::Variable)) {
    in.out.kernel().notes.back().unit = Unit::Free;
  }
}

void decode_transfer(Decoding& in, AccessKind kind, const ptx::Operand& address,
                     const ptx::Operand& data) {
  const Space space = in.opcode.take_space();
  if (take_ordering(in.opcode)) note_communication(in.out.kernel(), space);
  in.opcode.take_one_of({"v2", "v4"});
  in.opcode.expect_nothing_left();
  const Type type = in.opcode.type(0);
  const bool loads = kind == AccessKind::Load;
  std::vector<Slot> slots;
  for (const ptx::Operand& item : items_of(data))
    slots.push_back(loads ? in.out.destination(item, type) : in.out.source(item, type));

  const bool is_address = address.kind == ptx::Operand::Address;
  const wire::Parameter* parameter =
      is_address && loads ? in.out.kernel_parameter(address.items[0]) : nullptr;
  if (parameter && address.offset >= 0 &&
      address.offset + slots.size() * type.bytes <= parameter->bytes) {
    for (size_t i = 0; i < slots.size(); ++i) {
      in.out.append("_parameter" + transfer_suffix(type), {slots[i]}).immediate =
          address.offset + static_cast<int64_t>(parameter->offset + i * type.bytes);
    }
    return;
  }
  const std::string key =
      (loads ? "_load.v" : "_store.v") + std::to_string(slots.size()) + transfer_suffix(type);
  append_access(
      in, key, slots,
      {.space = space, .access = kind, .bytes = static_cast<uint8_t>(slots.size() * type.bytes)},
      address);
}

uint64_t window_of(Space space) {
  switch (space) {
    case Space::Shared: return kSharedWindow;
    case Space::Local: return kLocalWindow;
    case Space::Param: return kParamWindow;
    default: return 0;
  }
}

}  // namespace

void decode_load(Decoding& in) {
  decode_transfer(in, AccessKind::Load, in.operand(1), in.operand(0));
}

void decode_store(Decoding& in) {
  decode_transfer(in, AccessKind::Store, in.operand(0), in.operand(1));
}

void decode_atomic(Decoding& in) {
  const size_t address = in.opcode.mnemonic == "red" ? 0 : 1;
  const Space space = in.opcode.take_space();
  take_ordering(in.opcode);
  note_communication(in.out.kernel(), space);
  const bool compares = Opcode(in.opcode).take("cas");
  in.opcode.mnemonic = "atom";
  const std::string key = in.opcode.key();
  const Type type = in.out.row(key).operands.at(0);
  const std::vector<Slot> slots{address == 0 ? in.out.temporary() : in.destination(0, type),
                                in.source(address + 1, type),
                                in.source(address + (compares ? 2 : 1), type)};
  append_access(in, key, slots, {.space = space, .access = AccessKind::Atomic, .bytes = type.bytes},
                in.operand(address));
}

void decode_fence(Decoding& in) {
  const bool within_block = in.opcode.take("cta");
  take_ordering(in.opcode);
  in.opcode.expect_nothing_left();
  note_communication(in.out.kernel(), within_block ? Space::Shared : Space::Global);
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

void decode_space_test(Decoding& in) {
  const Space space = in.opcode.take_space();
  in.opcode.expect_nothing_left();
  if (space == Space::Const) in.opcode.refuse();
  const uint64_t base = space == Space::Global ? wire::kDeviceBase : window_of(space);
  const uint64_t bytes = space == Space::Global ? -wire::kDeviceBase : kWindowBytes;
  in.out.append("_within", {in.destination(0, kFlag), in.source(1, kLong),
                            in.out.constant(base, kLong), in.out.constant(bytes, kLong)});
}

}  // namespace warpmark::vgpu
