// A matrix moves by ordinary loads and stores, so every analysis sees it as it sees any other data.
#include "gpu/vgpu/decode/fragments.hpp"
#include "gpu/vgpu/decode/instructions.hpp"

namespace warpmark::vgpu {
namespace {

/// wmma has eight registers for every factor of halves, and repeats its tiles to fill them.
void give_registers(Decoding& in, size_t operand, bool are_written, Fragment& fragment) {
  fragment.registers = registers_in(in, operand, are_written, fragment.register_bytes());
  if (fragment.registers.size() < fragment.tiles.size() * fragment.registers_of_tile())
    in.opcode.refuse();
}

/// Moves tiles between registers and the memory that an operand names.
class TileMover {
 public:
  TileMover(Decoding& in, bool loads) : out_(in.out), loads_(loads) {
    space = in.opcode.take_space();
    base = full_address(out_, in.operand(loads ? 1 : 0));
    const ptx::Operand& array = in.operand(loads ? 1 : 0).items[0];
    if (space == ptx::Space::Generic && array.kind != ptx::Operand::Register) in.opcode.refuse();
  }

  void move(Slot address, unsigned offset, const std::vector<Slot>& data, unsigned bytes) {
    const AccessKind kind = loads_ ? AccessKind::Load : AccessKind::Store;
    append_access(
        out_, transfer_key(kind, data.size(), {ptx::Type::Unsigned, static_cast<uint8_t>(bytes)}),
        data,
        {.slots = {address},
         .immediate = offset,
         .space = space,
         .access = kind,
         .bytes = static_cast<uint8_t>(data.size() * bytes),
         .elements = static_cast<uint8_t>(data.size())},
        {.used_elements = 0b11, .is_untyped = true});
    // One instruction of a card moves four tiles of shared memory.
    const float instructions = space == ptx::Space::Shared ? 0 : 1;
    out_.kernel().notes.back().cost = {Unit::Memory, instructions, instructions};
  }

  void move_halves(Slot address, unsigned offset, Slot data, bool transposes) {
    const Slot word = transposes && !loads_ ? out_.compute("_transpose_tile", {data}) : data;
    move(address, offset, {word}, 4);
    if (transposes && loads_) out_.append("_transpose_tile", {data, data});
  }

  ptx::Space space = ptx::Space::Generic;
  Slot base = 0;

 private:
  Emitter& out_;
  bool loads_;
};

/// Moves a fragment whose rows or columns lie `pitch` bytes apart.
void move_fragment(Emitter& out, TileMover& mover, const Fragment& fragment, Slot pitch,
                   bool lines_are_contiguous, bool is_factor) {
  const unsigned bytes = fragment.element_bytes;
  const auto constant = [&](uint64_t value) { return out.constant(value, kLong); };
  // A tile of halves that lies across its lines is moved as it lies, and transposed in registers.
  const bool moves_runs = lines_are_contiguous || bytes == 2;
  const Slot lane = out.source({.kind = ptx::Operand::Name, .name = "%laneid"}, kWord);
  const Slot start =
      moves_runs ? out.compute("_lane_address",
                               {mover.base, lane, pitch, constant(uint64_t{fragment.run} * bytes)})
                 : out.compute("_lane_address",
                               {mover.base, lane, constant(bytes),
                                out.compute("mul.lo.u64", {pitch, constant(fragment.run)})});
  if (is_factor && bytes == 2 && mover.space == ptx::Space::Shared)
    out.append("_aligned_lines", {start});
  const auto address_after = [&](unsigned pitches) {
    return pitches == 0 ? start : out.compute("mad.lo.u64", {pitch, constant(pitches), start});
  };
  auto next = fragment.registers.begin();
  for (const auto [line, position] : fragment.tiles) {
    const std::vector<Slot> data(next, next + std::ptrdiff_t(fragment.registers_of_tile()));
    next += std::ssize(data);
    if (lines_are_contiguous) {
      mover.move(address_after(line), position * bytes, data, fragment.register_bytes());
    } else if (bytes == 2) {
      mover.move_halves(address_after(position), line * bytes, data[0], true);
    } else {
      std::vector<Slot> elements = data;
      if (bytes == 1)
        elements = {out.temporary(), out.temporary(), out.temporary(), out.temporary()};
      for (unsigned i = 0; i < fragment.run; ++i)
        mover.move(address_after(position + i), line * bytes, {elements[i]}, bytes);
      if (bytes > 1) continue;
      out.append("_join.b32", {data[0], out.compute("_join.b16", {elements[0], elements[1]}),
                               out.compute("_join.b16", {elements[2], elements[3]})});
    }
  }
}

void decode_fragment_move(Decoding& in, bool loads) {
  const std::string matrix =
      loads ? in.opcode.take_one_of({"a", "b", "c"}) : in.opcode.take_one_of({"d"});
  const std::string order = in.opcode.take_one_of({"row", "col"});
  if (matrix.empty() || order.empty() || in.opcode.types.size() != 1) in.opcode.refuse();
  const char role = loads ? matrix[0] : 'c';
  Fragment fragment = fragment_of(in.opcode, take_shape(in.opcode), role, in.opcode.types[0]);
  TileMover mover(in, loads);
  in.opcode.expect_nothing_left();
  const bool lines_are_contiguous = fragment.lines_are_rows == (order == "row");
  const Slot stride =
      in.operands.size() > 2
          ? in.source(2, kWord)
          : in.out.constant(lines_are_contiguous ? fragment.length : fragment.lines, kWord);
  const Slot pitch =
      in.out.compute("mul.wide.u32", {stride, in.out.constant(fragment.element_bytes, kWord)});
  give_registers(in, loads ? 0 : 1, loads, fragment);
  move_fragment(in.out, mover, fragment, pitch, lines_are_contiguous, role != 'c');
  const size_t filled = fragment.tiles.size() * fragment.registers_of_tile();
  for (size_t i = filled; loads && i < fragment.registers.size(); ++i)
    in.out.append("mov.b32", {fragment.registers[i], fragment.registers[i % filled]});
}

void decode_product(Decoding& in) {
  std::vector<std::string> types = in.opcode.types;
  if (types.size() == 2) types.insert(types.begin() + 1, 2, "f16");
  if (types.size() != 4) in.opcode.refuse();
  const ProductShape shape = take_shape(in.opcode);
  MatrixProduct product{
      fragment_of(in.opcode, shape, 'c', types[0]), fragment_of(in.opcode, shape, 'a', types[1]),
      fragment_of(in.opcode, shape, 'b', types[2]), fragment_of(in.opcode, shape, 'c', types[3])};
  product.saturates = types[0] == "s32" && in.opcode.take("satfinite");
  // A fragment's layout is the same for both orders in memory.
  in.opcode.discard({"row", "col", "rn"});
  in.opcode.expect_nothing_left();
  size_t operand = 0;
  for (Fragment* fragment : {&product.d, &product.a, &product.b, &product.c})
    give_registers(in, operand++, fragment == &product.d, *fragment);

  Kernel& kernel = in.out.kernel();
  in.out.append("_multiply_matrices", {}).immediate = std::ssize(kernel.details);
  const float fmas = static_cast<float>(shape.m * shape.n * shape.k) / kLanes;
  Cost& cost = kernel.notes.back().cost;
  cost.flops = types[0] == "s32" ? 0 : 2 * fmas;
  // The rate of tensor cores halves as elements double in size. Doubles have a rate of their own,
  // which the shapes of 16 rows reach twice.
  cost.unit = product.a.element_bytes == 8 ? Unit::Double : Unit::Tensor;
  cost.on_unit = cost.unit == Unit::Double ? fmas * 8 / static_cast<float>(shape.m)
                                           : fmas * static_cast<float>(product.a.element_bytes) / 2;
  kernel.details.emplace_back(std::move(product));
}

}  // namespace

void begin_matrix_instruction(Decoding& in) {
  if (!in.opcode.take("sync") || !in.opcode.take("aligned")) in.opcode.refuse();
  append_collective(in.out, "_nothing", {}, in.out.constant(kAllLanes, kWord));
  in.out.append("_whole_warp", {});
}

std::vector<Slot> registers_in(Decoding& in, size_t operand, bool are_written, unsigned bytes) {
  std::vector<Slot> slots;
  const ptx::Type type = bytes == 8 ? kLong : kWord;
  for (const ptx::Operand& item : items_of(in.operand(operand)))
    slots.push_back(are_written ? in.out.destination(item, type) : in.out.source(item, type));
  return slots;
}

void decode_matrix_operation(Decoding& in) {
  begin_matrix_instruction(in);
  if (in.opcode.mnemonic == "mma" || in.opcode.take("mma")) return decode_product(in);
  const std::string direction = in.opcode.take_one_of({"load", "store"});
  if (direction.empty()) in.opcode.refuse();
  decode_fragment_move(in, direction == "load");
}

void decode_tile_move(Decoding& in) {
  begin_matrix_instruction(in);
  const bool transposes = in.opcode.take("trans");
  if (!in.opcode.take("m8n8") || in.opcode.type(0).bytes != 2) in.opcode.refuse();
  if (in.opcode.mnemonic == "movmatrix") {
    in.opcode.expect_nothing_left();
    const Slot tile = in.source(1, kWord);
    in.out.append("_transpose_tile", {in.destination(0, kWord), tile});
    return;
  }
  const bool loads = in.opcode.mnemonic == "ldmatrix";
  TileMover mover(in, loads);
  const std::vector<Slot> tiles = registers_in(in, loads ? 0 : 1, loads, 4);
  if (in.opcode.take_one_of({"x1", "x2", "x4"}) != "x" + std::to_string(tiles.size()))
    in.opcode.refuse();
  in.opcode.expect_nothing_left();
  for (size_t i = 0; i < tiles.size(); ++i) {
    const Slot address = in.out.compute("_address_in_tile", {mover.base});
    in.out.kernel().ops.back().immediate = static_cast<int64_t>(i);
    in.out.append("_aligned_lines", {address});
    mover.move_halves(address, 0, tiles[i], transposes);
  }
}

}  // namespace warpmark::vgpu
