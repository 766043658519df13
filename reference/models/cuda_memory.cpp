#include "models/cuda_memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "models/wrap.hpp"

namespace warpmark::models {
namespace {

constexpr int64_t kWarp = 32;
constexpr int64_t kBanks = 32;
constexpr int64_t kSectorBytes = 32;
constexpr int64_t kMostThreads = 1024;
constexpr int64_t kMostIndex = int64_t{1} << 31;

Quantity count_of(int64_t count) { return {static_cast<double>(count), kNumber}; }

std::vector<int64_t> indices_of(const List& list) {
  std::vector<int64_t> indices;
  for (const double index : numbers_of(list))
    indices.push_back(whole_number({index}, 0, kMostIndex));
  if (indices.empty() || indices.size() > kWarp)
    throw ModelError("a request has one index for each of up to 32 lanes");
  return indices;
}

int64_t warps_cut(int64_t block_width, int64_t block_height, int64_t columns, int64_t rows) {
  std::set<int64_t> inside;
  std::set<int64_t> outside;
  for (int64_t thread = 0; thread < block_width * block_height; ++thread) {
    const bool has_pixel = thread % block_width < columns && thread / block_width < rows;
    (has_pixel ? inside : outside).insert(thread / kWarp);
  }
  return std::ranges::count_if(inside, [&](int64_t warp) { return outside.contains(warp); });
}

}  // namespace

Worked blocks_to_cover(Quantity elements, Quantity block) {
  const int64_t all = whole_number(elements, 1, kMostIndex);
  const int64_t each = whole_number(block, 1, kMostIndex);
  return {count_of((all + each - 1) / each), fmt::format("{} ÷ {}, rounded up", all, each)};
}

WorkedList x_of_lanes(Quantity block_width) {
  const int64_t width = whole_number(block_width, 1, kMostThreads);
  List xs;
  for (int64_t lane = 0; lane < kWarp; ++lane) xs.items.push_back(count_of(lane % width));
  return {xs, fmt::format("lane mod {}", width)};
}

WorkedList y_of_lanes(Quantity block_width) {
  const int64_t width = whole_number(block_width, 1, kMostThreads);
  List ys;
  for (int64_t lane = 0; lane < kWarp; ++lane) ys.items.push_back(count_of(lane / width));
  return {ys, fmt::format("lane ÷ {}, rounded down", width)};
}

Worked divergent_warps(Quantity width, Quantity height, Quantity block_width,
                       Quantity block_height) {
  const int64_t w = whole_number(width, 1, kMostIndex);
  const int64_t h = whole_number(height, 1, kMostIndex);
  const int64_t x = whole_number(block_width, 1, kMostThreads);
  const int64_t y = whole_number(block_height, 1, kMostThreads / x);
  const int64_t at_the_right = warps_cut(x, y, w % x, y);
  const int64_t at_the_bottom = warps_cut(x, y, x, h % y);
  const int64_t in_the_corner = warps_cut(x, y, w % x, h % y);
  return {count_of(h / y * at_the_right + w / x * at_the_bottom + in_the_corner),
          fmt::format("{} blocks at the right × {} + {} at the bottom × {} + {} in the corner",
                      h / y, at_the_right, w / x, at_the_bottom, in_the_corner)};
}

Worked blocks_within_threads(const Machine& machine, Quantity threads) {
  const double warps = machine.number("gpu.per_sm.threads") / kWarp;
  const double per_block = blocks_to_cover(threads, count_of(kWarp)).value.value;
  return {{std::floor(warps / per_block)},
          fmt::format("{} warps ÷ {} a block, rounded down", warps, per_block)};
}

Worked blocks_within_registers(Quantity per_sm, Quantity threads, Quantity per_thread) {
  return {{std::floor(value_as(per_sm / (threads * per_thread), kNumber))},
          fmt::format("{} ÷ ({} threads × {} registers), rounded down", per_sm.value, threads.value,
                      per_thread.value)};
}

Worked blocks_within_shared(const Machine& machine, Quantity per_block, Quantity reserved) {
  const double per_sm = machine.get("gpu.per_sm.shared", kBytes).value;
  return {
      {std::floor(per_sm / value_as(per_block + reserved, kBytes))},
      fmt::format("{} B ÷ ({} B + {} B), rounded down", per_sm, per_block.value, reserved.value)};
}

Worked occupancy(const Machine& machine, Quantity threads, Quantity blocks) {
  const double most_blocks = machine.number("gpu.per_sm.blocks");
  const double most_warps = machine.number("gpu.per_sm.threads") / kWarp;
  const double held = std::min(value_as(blocks, kNumber), most_blocks);
  const double per_block = blocks_to_cover(threads, count_of(kWarp)).value.value;
  return {{held * per_block / most_warps},
          fmt::format("{} blocks (of at most {}) × {} warps ÷ {} warps", held, most_blocks,
                      per_block, most_warps)};
}

Worked sectors_touched(const List& indices, Quantity element) {
  const int64_t bytes = whole_number({value_as(element, kBytes)}, 1, kSectorBytes);
  std::set<int64_t> sectors;
  for (const int64_t index : indices_of(indices))
    sectors.insert({index * bytes / kSectorBytes, (index * bytes + bytes - 1) / kSectorBytes});
  return {count_of(std::ssize(sectors)), fmt::format("the sectors {}", fmt::join(sectors, ", "))};
}

WorkedList banks_of(const List& words) {
  List banks;
  for (const int64_t word : indices_of(words)) banks.items.push_back(count_of(word % kBanks));
  return {banks, fmt::format("each word mod {}", kBanks)};
}

Worked bank_passes(const List& words) {
  std::array<std::set<int64_t>, kBanks> banks;
  for (const int64_t word : indices_of(words)) banks.at(word % kBanks).insert(word);
  const auto* busiest =
      std::ranges::max_element(banks, {}, [](const auto& bank) { return bank.size(); });
  return {count_of(std::ssize(*busiest)),
          fmt::format("the words of the busiest bank, {}: {}", busiest - banks.data(),
                      fmt::join(*busiest, ", "))};
}

Worked tiled_product_intensity(Quantity tile, Quantity word) {
  const double width = value_as(tile, kNumber);
  return {Quantity{2 * width, kFlops} / (2 * word),
          fmt::format("{} × 2 FLOP ÷ (2 loads × {})", width, to_string(word))};
}

Worked roofline(Quantity intensity, Quantity peak, Quantity bandwidth) {
  return {
      {std::min(value_as(intensity * bandwidth, kFlopRate), value_as(peak, kFlopRate)), kFlopRate},
      fmt::format("the lower of {} × {} and {}", to_string(intensity), to_string(bandwidth),
                  to_string(peak))};
}

void add_cuda_memory_functions(FunctionTable& table) {
  table.insert({{"bank_passes", wrap(bank_passes)},
                {"banks_of", wrap(banks_of)},
                {"blocks_to_cover", wrap(blocks_to_cover)},
                {"blocks_within_registers", wrap(blocks_within_registers)},
                {"blocks_within_shared", wrap(blocks_within_shared)},
                {"blocks_within_threads", wrap(blocks_within_threads)},
                {"divergent_warps", wrap(divergent_warps)},
                {"occupancy", wrap(occupancy)},
                {"roofline", wrap(roofline)},
                {"sectors_touched", wrap(sectors_touched)},
                {"tiled_product_intensity", wrap(tiled_product_intensity)},
                {"x_of_lanes", wrap(x_of_lanes)},
                {"y_of_lanes", wrap(y_of_lanes)}});
}

}  // namespace warpmark::models
