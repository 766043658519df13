#include "gpu/vgpu/decode/special_registers.hpp"

#include <algorithm>
#include <map>

#include "gpu/vgpu/run/state.hpp"
#include "gpu/vgpu/versions.hpp"

namespace warpmark::vgpu {
namespace {

using SpecialTable = std::map<std::string, Special>;

constexpr uint32_t kMostWarpsPerSm = 64;

template <class Value>
void fill_each(Warp& warp, const Op& op, Mask /*active*/) {
  auto* const lanes = warp.lanes<uint32_t>(op.slots[0]);
  for (unsigned lane = 0; lane < kLanes; ++lane) lanes[lane] = Value{}(warp, lane);
}

template <class Value>
void fill_all(Warp& warp, const Op& op, Mask /*active*/) {
  std::fill_n(warp.lanes<uint32_t>(op.slots[0]), kLanes, static_cast<uint32_t>(Value{}(warp)));
}

template <class Value>
Special per_thread(Value /*value*/) {
  return {fill_each<Value>, ByThread};
}

template <class Value>
Special per_lane(Value /*value*/) {
  return {fill_each<decltype([](const Warp&, unsigned lane) { return Value{}(lane); })>, Never};
}

template <class Value>
Special per_block(Value /*value*/) {
  return {Versions<fill_all<Value>>::widest(), ByBlock};
}

template <class Value>
Special per_launch(Value /*value*/) {
  return {fill_all<decltype([](const Warp& warp) { return Value{}(warp.grid()); })>, Never};
}

template <size_t kAxis>
void add_axis(SpecialTable& table, const std::string& axis) {
  table["%tid." + axis] = per_thread([](const Warp& warp, unsigned lane) {
    return coordinates(warp.first_thread + lane, warp.grid().threads)[kAxis];
  });
  table["%ntid." + axis] = per_launch([](const Grid& grid) { return grid.threads[kAxis]; });
  table["%ctaid." + axis] = per_block([](const Warp& warp) { return warp.block->index[kAxis]; });
  table["%nctaid." + axis] = per_launch([](const Grid& grid) { return grid.blocks[kAxis]; });
  table["%clusterid." + axis] = per_block(
      [](const Warp& warp) { return warp.block->index[kAxis] / warp.grid().cluster[kAxis]; });
  table["%nclusterid." + axis] =
      per_launch([](const Grid& grid) { return grid.blocks[kAxis] / grid.cluster[kAxis]; });
  table["%cluster_ctaid." + axis] = per_block(
      [](const Warp& warp) { return warp.block->index[kAxis] % warp.grid().cluster[kAxis]; });
  table["%cluster_nctaid." + axis] =
      per_launch([](const Grid& grid) { return grid.cluster[kAxis]; });
}

SpecialTable make_table() {
  SpecialTable table{
      {"%laneid", per_lane([](unsigned lane) { return lane; })},
      {"%warpid",
       per_thread([](const Warp& warp, unsigned) { return warp.first_thread / kLanes; })},
      {"%lanemask_eq", per_lane([](unsigned lane) { return lane_bit(lane); })},
      {"%lanemask_lt", per_lane([](unsigned lane) { return first_lanes(lane); })},
      {"%lanemask_le", per_lane([](unsigned lane) { return first_lanes(lane + 1); })},
      {"%lanemask_ge", per_lane([](unsigned lane) { return ~first_lanes(lane); })},
      {"%lanemask_gt", per_lane([](unsigned lane) { return ~first_lanes(lane + 1); })},
      {"%nwarpid", per_launch([](const Grid&) { return kMostWarpsPerSm; })},
      {"%cluster_ctarank", per_block([](const Warp& warp) { return warp.block->rank; })},
      {"%cluster_nctarank", per_launch([](const Grid& grid) { return grid.cluster_size(); })},
      {"%is_explicit_cluster",
       per_launch([](const Grid& grid) { return grid.cluster_size() > 1; })},
      {"%smid", per_block([](const Warp& warp) { return warp.block->number % warp.grid().sms; })},
      {"%nsmid", per_launch([](const Grid& grid) { return grid.sms; })},
      {"%dynamic_smem_size",
       per_launch([](const Grid& grid) { return grid.dynamic_shared_bytes; })},
      {"%total_smem_size", per_launch([](const Grid& grid) { return grid.shared_bytes(); })},
      // Cooperative groups find their grid-wide barrier through these two.
      {"%envreg1", per_launch([](const Grid& grid) { return grid.workspace >> 32; })},
      {"%envreg2", per_launch([](const Grid& grid) { return grid.workspace; })},
  };
  add_axis<0>(table, "x");
  add_axis<1>(table, "y");
  add_axis<2>(table, "z");
  return table;
}

}  // namespace

const Special* find_special_register(const std::string& name) {
  static const auto table = make_table();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace warpmark::vgpu
