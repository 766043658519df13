#include "gpu/vgpu/rows/table.hpp"

#include "gpu/vgpu/rows/lanewise.hpp"

namespace warpmark::vgpu {

template <class Bits>
WARPMARK_WIDEST static void blend(Warp& warp, Slot slot, Mask active) {
  Bits* const target = warp.lanes<Bits>(slot);
  const Bits* const fresh = warp.lanes<Bits>(kScratchSlot);
  WARPMARK_INDEPENDENT_LANES
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Bits take = -static_cast<Bits>((active & kLaneBits[lane]) != 0);
    target[lane] = (fresh[lane] & take) | (target[lane] & ~take);
  }
}

void keep_active_lanes(Warp& warp, Slot slot, Mask active, unsigned width) {
  if (width == 8) return blend<uint64_t>(warp, slot, active);
  blend<uint32_t>(warp, slot, active);
}

void add_row(RowTable& table, std::string_view stem, std::string_view suffix, Handler run,
             std::initializer_list<ptx::Type> operands, Unit unit, bool takes_gangs) {
  table[std::string(stem).append(suffix)] = {run, operands, unit, nullptr, takes_gangs};
}

const RowTable& rows() {
  static const RowTable table = [] {
    RowTable all;
    for (const auto add :
         {add_integer_rows, add_bit_rows, add_float_rows, add_half_rows, add_conversion_rows,
          add_video_rows, add_memory_rows, add_ordering_rows, add_warp_rows, add_matrix_rows,
          add_bulk_rows, add_texture_rows, add_warpgroup_rows}) {
      add(all);
    }
    return all;
  }();
  return table;
}

}  // namespace warpmark::vgpu
