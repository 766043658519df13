#include "gpu/vgpu/decode/special_registers.hpp"

#include <algorithm>
#include <map>

#include "gpu/vgpu/run/state.hpp"

namespace warpmark::vgpu {
namespace {

using Fill = decltype(Special::fill);

constexpr uint32_t kMostWarpsPerSm = 64;

template <class Value>
WARPMARK_VECTORIZED void fill_each(const Warp& warp, uint32_t* lanes) {
  for (unsigned lane = 0; lane < kLanes; ++lane)
    lanes[lane] = static_cast<uint32_t>(Value{}(lane, warp.first_thread));
}

template <class Value>
WARPMARK_VECTORIZED void fill_all(const Warp& warp, uint32_t* lanes) {
  std::fill_n(lanes, kLanes, static_cast<uint32_t>(Value{}(warp)));
}

template <class Value>
Fill per_lane(Value /*value*/) {
  return fill_each<Value>;
}

template <class Value>
Fill uniform(Value /*value*/) {
  return fill_all<Value>;
}

template <uint32_t kValue>
Fill fixed() {
  return uniform([](const Warp&) { return kValue; });
}

template <size_t kAxis>
void fill_thread_index(const Warp& warp, uint32_t* lanes) {
  const trace::Dim3& box = warp.grid().threads;
  trace::Dim3 point = coordinates(warp.first_thread, box);
  if (kAxis == 0 && (point[0] + kLanes <= box[0] || box[1] * box[2] == 1)) {
    for (unsigned lane = 0; lane < kLanes; ++lane) lanes[lane] = point[0] + lane;
    return;
  }
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    lanes[lane] = point[kAxis];
    if (++point[0] < box[0]) continue;
    point[0] = 0;
    if (++point[1] < box[1]) continue;
    point[1] = 0;
    ++point[2];
  }
}

template <size_t kAxis>
void add_axis(std::map<std::string, Fill>& table, const std::string& axis) {
  table["%tid." + axis] = fill_thread_index<kAxis>;
  table["%ntid." + axis] = uniform([](const Warp& warp) { return warp.grid().threads[kAxis]; });
  table["%ctaid." + axis] = uniform([](const Warp& warp) { return warp.block->index[kAxis]; });
  table["%nctaid." + axis] = uniform([](const Warp& warp) { return warp.grid().blocks[kAxis]; });
  // Each block is a cluster by itself, as in any launch that asks for no clusters.
  table["%clusterid." + axis] = table["%ctaid." + axis];
  table["%nclusterid." + axis] = table["%nctaid." + axis];
  table["%cluster_ctaid." + axis] = fixed<0>();
  table["%cluster_nctaid." + axis] = fixed<1>();
}

std::map<std::string, Fill> make_table() {
  std::map<std::string, Fill> table{
      {"%laneid", per_lane([](unsigned lane, unsigned) { return lane; })},
      {"%warpid", per_lane([](unsigned, unsigned first) { return first / kLanes; })},
      {"%lanemask_eq", per_lane([](unsigned lane, unsigned) { return lane_bit(lane); })},
      {"%lanemask_lt", per_lane([](unsigned lane, unsigned) { return first_lanes(lane); })},
      {"%lanemask_le", per_lane([](unsigned lane, unsigned) { return first_lanes(lane + 1); })},
      {"%lanemask_ge", per_lane([](unsigned lane, unsigned) { return ~first_lanes(lane); })},
      {"%lanemask_gt", per_lane([](unsigned lane, unsigned) { return ~first_lanes(lane + 1); })},
      {"%nwarpid", fixed<kMostWarpsPerSm>()},
      {"%cluster_ctarank", fixed<0>()},
      {"%cluster_nctarank", fixed<1>()},
      {"%smid", uniform([](const Warp& warp) { return warp.block->number % warp.grid().sms; })},
      {"%nsmid", uniform([](const Warp& warp) { return warp.grid().sms; })},
      {"%dynamic_smem_size",
       uniform([](const Warp& warp) { return warp.grid().dynamic_shared_bytes; })},
      {"%total_smem_size", uniform([](const Warp& warp) { return warp.block->shared.size(); })},
      // Cooperative groups find their grid-wide barrier through these two.
      {"%envreg1", uniform([](const Warp& warp) { return warp.grid().workspace >> 32; })},
      {"%envreg2", uniform([](const Warp& warp) { return warp.grid().workspace; })},
  };
  add_axis<0>(table, "x");
  add_axis<1>(table, "y");
  add_axis<2>(table, "z");
  return table;
}

}  // namespace

Fill find_special_register(const std::string& name) {
  static const auto table = make_table();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

}  // namespace warpmark::vgpu
