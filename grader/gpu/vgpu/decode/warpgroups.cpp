#include <fmt/format.h>

#include "gpu/vgpu/decode/fragments.hpp"
#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {
namespace {

constexpr unsigned kWarpRows = 16;
constexpr unsigned kStripColumns = 16;
constexpr unsigned kMostColumns = 256;
constexpr unsigned kDepthBytes = 32;

unsigned take_columns(Opcode& opcode, unsigned depth) {
  for (unsigned columns = 8; columns <= kMostColumns; columns += 8) {
    if (opcode.take(fmt::format("m64n{}k{}", columns, depth))) return columns;
  }
  opcode.refuse();
}

std::vector<Slot> temporaries(Emitter& out, size_t count) {
  std::vector<Slot> slots(count);
  for (Slot& slot : slots) slot = out.temporary();
  return slots;
}

/// The immediates after the predicate are the signs of both factors, and then their orders.
void take_signs_and_orders(Decoding& in, WarpgroupProduct& product) {
  constexpr size_t kFirstSign = 4;
  for (size_t i = 0; i < 2 && kFirstSign + i < in.operands.size(); ++i)
    product.factors.at(i).is_negated = static_cast<int32_t>(in.operand(kFirstSign + i).value) < 0;
  if (in.operands.size() <= kFirstSign + 2) return;
  product.factors[1].is_transposed = in.operands.back().value != 0;
  product.factors[0].is_transposed =
      !product.has_a_in_registers && in.operand(kFirstSign + 2).value != 0;
}

void decode_warpgroup_product(Decoding& in) {
  Emitter& out = in.out;
  const std::vector<std::string>& types = in.opcode.types;
  if (types.size() != 3) in.opcode.refuse();
  const unsigned element_bytes = in.opcode.type(1).bytes;
  const unsigned depth = kDepthBytes / std::max(element_bytes, 1U);
  const unsigned columns = take_columns(in.opcode, depth);
  const bool saturates = in.opcode.take("satfinite");
  in.opcode.expect_nothing_left();
  WarpgroupProduct product{.has_a_in_registers = in.operand(1).kind == ptx::Operand::List,
                           .accumulates = in.source(3, kFlag)};
  take_signs_and_orders(in, product);
  const std::vector<Slot> a =
      product.has_a_in_registers ? registers_in(in, 1, false, 4) : temporaries(out, 4);
  const std::vector<Slot> b = temporaries(out, 4);
  const std::vector<Slot> sums = registers_in(in, 0, true, 4);
  product.factors[0].descriptor =
      product.has_a_in_registers ? out.constant(0, kLong) : in.source(1, kLong);
  product.factors[1].descriptor = in.source(2, kLong);
  const size_t sums_of_tile = size_t{in.opcode.type(0).bytes} / 2;
  if (a.size() != 4 || sums.size() != columns / 4 * sums_of_tile) in.opcode.refuse();
  for (unsigned first = 0; first < columns; first += kStripColumns) {
    const ProductShape shape{kWarpRows, std::min(kStripColumns, columns - first), depth};
    MatrixProduct strip{fragment_of(in.opcode, shape, 'c', types[0]),
                        fragment_of(in.opcode, shape, 'a', types[1]),
                        fragment_of(in.opcode, shape, 'b', types[2])};
    strip.d.registers.assign(&sums[first / 4 * sums_of_tile],
                             sums.data() + (first + shape.n) / 4 * sums_of_tile);
    strip.a.registers = a;
    strip.b.registers = b;
    strip.c = strip.d;
    strip.saturates = saturates;
    product.strips.push_back(std::move(strip));
  }

  Kernel& kernel = out.kernel();
  const std::vector<Slot> piece = temporaries(out, 5);
  out.append("_multiply_in_warpgroup", {}).immediate = std::ssize(kernel.details);
  kernel.details.emplace_back(std::move(product));
  const auto fmas = static_cast<float>(kWarpRows * columns * depth) / kLanes;
  kernel.notes.back().cost = {
      .unit = Unit::Tensor,
      .on_unit = fmas * static_cast<float>(element_bytes) / 2 * kWarpgroupShare,
      .flops = types[0] == "s32" ? 0 : 2 * fmas};
  for (const float share : {1.F, 0.25F}) {
    append_hidden_access(out, AccessKind::Load, ptx::Space::Shared, 16, piece,
                         {.used_elements = 0xF, .is_untyped = true});
    // The four warps read the second factor together.
    kernel.notes.back().cost.share_of_passes = share;
    kernel.notes.back().unit = Unit::Free;
  }
}

}  // namespace

void decode_warpgroup_operation(Decoding& in) {
  begin_matrix_instruction(in);
  const std::string kind =
      in.opcode.take_one_of({"mma_async", "fence", "commit_group", "wait_group"});
  if (kind == "mma_async") return decode_warpgroup_product(in);
  in.opcode.expect_nothing_left();
  if (kind.empty()) in.opcode.refuse();
  if (kind == "commit_group") in.out.append("_commit_products", {});
  if (kind != "wait_group") return;
  in.out.append("_await_products", {}).immediate = static_cast<int64_t>(in.operand(0).value);
  // The four warps finish a product together, and kernels let one of them report that for all.
  const Slot threads = in.out.constant(kWarpgroupThreads, kWord);
  Op& barrier = in.out.append(Control::Barrier);
  barrier.slots = {threads, threads, kTrueSlot};
  barrier.immediate = kOfWarpgroup;
}

}  // namespace warpmark::vgpu
