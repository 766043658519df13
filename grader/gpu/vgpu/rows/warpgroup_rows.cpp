// A warpgroup's product is made at once. The analyses see its factors read then, and again when it
// is waited for.
#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/products.hpp"
#include "gpu/vgpu/rows/swizzle.hpp"
#include "gpu/vgpu/run/shared_places.hpp"

namespace warpmark::vgpu {
namespace {

constexpr unsigned kTileLines = Fragment::kLinesOfTile;
constexpr uint64_t kLineOfTileBytes = 16;
constexpr size_t kMostPendingProducts = 256;

/// A descriptor lays out a factor as tiles of 8 lines of 16 bytes.
struct Descriptor {
  explicit Descriptor(uint64_t bits)
      : start(field(bits, 0)),
        leading(field(bits, 16)),
        stride(field(bits, 32)),
        span(bits >> 62 == 0 ? 0 : 256 >> (bits >> 62)) {}

  static uint64_t field(uint64_t bits, unsigned first) { return (bits >> first & 0x3FFF) << 4; }

  /// Returns the offset of a line of the tile that is number `along` of the rows or columns, and
  /// `across` of k.
  uint64_t offset_of(unsigned along, unsigned across, unsigned line, bool is_transposed) const {
    if (span == 0) return start + along * stride + across * leading + line * kLineOfTileBytes;
    const uint64_t in_span = span / kLineOfTileBytes;
    const uint64_t tile = is_transposed ? along % in_span * kLineOfTileBytes +
                                              along / in_span * leading + across * stride
                                        : along * stride + across * kLineOfTileBytes;
    return swizzled(start + tile + line * span, span);
  }

  uint64_t start;
  uint64_t leading;
  uint64_t stride;
  uint64_t span;
};

/// Loads the fragment's tiles from number `first` on, each by 8 lanes.
void load_tiles(Warp& warp, const Op& load, const Fragment& fragment, const Descriptor& descriptor,
                unsigned first, bool is_transposed) {
  const uint64_t tag = tagged_address(warp.kernel(), descriptor.start) - descriptor.start;
  unsigned lane = 0;
  for (const Fragment::Tile& tile : fragment.tiles) {
    for (unsigned line = 0; line < kTileLines; ++line, ++lane) {
      warp.lanes<u64>(load.slots[0])[lane] =
          tag + descriptor.offset_of(first + tile.line / kTileLines, tile.position > 0 ? 1 : 0,
                                     line, is_transposed);
    }
  }
  load.run(warp, load, first_lanes(lane));
}

/// Each lane has loaded a line of a tile, which a fragment spreads over four lanes.
void spread_tiles(const Warp& warp, const Op& load, const Fragment& fragment, bool is_transposed) {
  for (size_t tile = 0; tile < fragment.tiles.size(); ++tile) {
    const Slot slot = fragment.registers[tile];
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      warp.lanes<u32>(slot)[lane] = warp.lanes<u32>(
          load.slots[1 + lane % Fragment::kLanesOfLine])[tile * kTileLines +
                                                         lane / Fragment::kLanesOfLine];
    }
    if (is_transposed) transpose_halves(warp, slot, slot);
  }
}

void run_product(Warp& warp, const Warp::PendingProduct& pending, bool computes) {
  const Op& op = *pending.op;
  const auto& product = warp.kernel().detail_of<WarpgroupProduct>(op);
  const auto fetch = [&](size_t factor, const Fragment& fragment, unsigned first) {
    const Op& load = warp.ops[op.index + WarpgroupProduct::LoadA + factor];
    const bool is_transposed = product.factors.at(factor).is_transposed;
    const OpCounts before = warp.states[load.index].counts;
    load_tiles(warp, load, fragment, Descriptor(pending.descriptors.at(factor)), first,
               is_transposed);
    if (computes) return spread_tiles(warp, load, fragment, is_transposed);
    warp.states[load.index].counts = before;
  };
  if (!product.has_a_in_registers)
    fetch(0, product.strips.front().a, warp.first_thread % kWarpgroupThreads / kLanes * 2);
  const double factor = product.factors[0].is_negated == product.factors[1].is_negated ? 1 : -1;
  for (unsigned first = 0; const MatrixProduct& strip : product.strips) {
    fetch(1, strip.b, first);
    first += strip.b.lines / kTileLines;
    if (computes) multiply_fragments(warp, strip, factor, warp.predicate(product.accumulates) != 0);
  }
}

void multiply_in_warpgroup(Warp& warp, const Op& op, Mask /*active*/) {
  const auto& factors = warp.kernel().detail_of<WarpgroupProduct>(op).factors;
  const Warp::PendingProduct product{
      &op, {warp.lanes<u64>(factors[0].descriptor)[0], warp.lanes<u64>(factors[1].descriptor)[0]}};
  run_product(warp, product, true);
  if (!warp.worker->observers.empty() && warp.pending_products.size() < kMostPendingProducts)
    warp.pending_products.push_back(product);
}

void commit_products(Warp& warp, const Op& /*op*/, Mask /*active*/) {
  if (warp.pending_products.size() < 2 * kMostPendingProducts) warp.pending_products.emplace_back();
}

/// The immediate is the number of batches that may still be under way.
void await_products(Warp& warp, const Op& op, Mask /*active*/) {
  std::vector<Warp::PendingProduct>& pending = warp.pending_products;
  auto batches = std::ranges::count(pending, nullptr, &Warp::PendingProduct::op);
  // The samples must be the same without the analyses.
  const bool was_sampled = std::exchange(warp.block->is_sampled, false);
  auto next = pending.begin();
  for (; batches > op.immediate && batches > 0; ++next) {
    if (next->op) run_product(warp, *next, false);
    batches -= next->op ? 0 : 1;
  }
  warp.block->is_sampled = was_sampled;
  pending.erase(pending.begin(), next);
}

}  // namespace

void add_warpgroup_rows(RowTable& table) {
  add_row(table, "_multiply_in_warpgroup", "", multiply_in_warpgroup, {}, Unit::Tensor);
  add_row(table, "_commit_products", "", commit_products, {}, Unit::Free);
  add_row(table, "_await_products", "", await_products, {}, Unit::Free);
}

}  // namespace warpmark::vgpu
