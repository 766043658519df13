// The PTX ISA gives the layouts of mma. Those of wmma are a card's, as tests/recorded shows them.
#include "gpu/vgpu/decode/fragments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warpmark::vgpu {
namespace {

/// Repeats all tiles so far, moved by `step`.
void repeat_tiles(std::vector<Fragment::Tile>& tiles, Fragment::Tile step) {
  for (size_t i = 0, count = tiles.size(); i < count; ++i)
    tiles.push_back({tiles[i].line + step.line, tiles[i].position + step.position});
}

}  // namespace

ProductShape take_shape(Opcode& opcode) {
  for (const unsigned m : {8, 16, 32}) {
    for (const unsigned n : {8, 16, 32}) {
      for (const unsigned k : {4, 8, 16, 32}) {
        if (opcode.take(fmt::format("m{}n{}k{}", m, n, k))) return {m, n, k};
      }
    }
  }
  opcode.refuse();
}

Fragment fragment_of(const Opcode& opcode, ProductShape shape, char role, const std::string& type) {
  static const std::map<std::string, Fragment::Format> formats{
      {"f16", Fragment::Half},   {"bf16", Fragment::BrainFloat}, {"tf32", Fragment::Tf32},
      {"f32", Fragment::Single}, {"f64", Fragment::Double},      {"e4m3", Fragment::E4M3},
      {"e5m2", Fragment::E5M2},  {"s8", Fragment::S8},           {"u8", Fragment::U8},
      {"s32", Fragment::S32}};
  const auto format = formats.find(type);
  if (format == formats.end()) opcode.refuse();
  const bool is_sum = role == 'c';
  if (is_sum && type != "f16" && type != "f32" && type != "f64" && type != "s32") opcode.refuse();
  const bool is_wide = shape.n == Fragment::kLongestSide;
  Fragment fragment{.format = format->second,
                    .element_bytes = ptx::parse_type(type).value_or(ptx::Type{}).bytes,
                    .lines_are_rows = is_sum ? !is_wide : role == 'a',
                    .tiles = {{}}};
  fragment.run = is_sum ? 2 : fragment.register_bytes() / fragment.element_bytes;
  fragment.lines = fragment.lines_are_rows ? shape.m : shape.n;
  fragment.length = !is_sum ? shape.k : fragment.lines_are_rows ? shape.n : shape.m;
  const unsigned width = fragment.run * Fragment::kLanesOfLine;
  if (fragment.length < width) opcode.refuse();

  unsigned lines = Fragment::kLinesOfTile;
  if (lines < fragment.lines && (role != 'b' || is_wide)) {
    repeat_tiles(fragment.tiles, {.line = lines});
    lines *= 2;
  }
  for (unsigned step = width; step < fragment.length; step *= 2)
    repeat_tiles(fragment.tiles, {.position = step});
  for (; lines < fragment.lines; lines *= 2) repeat_tiles(fragment.tiles, {.line = lines});
  return fragment;
}

}  // namespace warpmark::vgpu
