#include <algorithm>
#include <cstdlib>

#include "gpu/vgpu/rows/lanewise.hpp"
#include "gpu/vgpu/rows/video.hpp"

namespace warpmark::vgpu {
namespace {

s64 part_of(u32 word, unsigned shift, unsigned bits, bool is_signed) {
  const u64 top = u64{word} >> shift << (64 - bits);
  return is_signed ? s64(top) >> (64 - bits) : s64(top >> (64 - bits));
}

s64 apply(Video::Operation operation, s64 a, s64 b, u8 outcomes) {
  switch (operation) {
    case Video::Add: return s64(u64(a) + u64(b));
    case Video::Subtract: return a - b;
    case Video::Distance: return std::abs(a - b);
    case Video::Mean: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Video::Least: return std::min(a, b);
    case Video::Most: return std::max(a, b);
    case Video::ShiftLeft: return s64(u64(a) << std::min<u64>(b, 32));
    case Video::ShiftRight: return a >> std::min<u64>(b, 32);
    default:
      return (outcomes & (a < b ? Video::kLess : a == b ? Video::kEqual : Video::kGreater)) != 0;
  }
}

u32 evaluate(const Video& video, u32 first, u32 second, u32 third) {
  const s64 ones = (s64{1} << video.bits) - 1;
  const s64 least = video.result_signed ? -ones / 2 - 1 : 0;
  s64 result = video.then == Video::None ? 0 : part_of(third, 0, 32, video.result_signed);
  for (unsigned shift = 0; shift < 32; shift += video.bits) {
    s64 part = apply(video.operation, part_of(first, shift, video.bits, video.first_signed),
                     part_of(second, shift, video.bits, video.second_signed), video.outcomes);
    if (video.saturates) part = std::clamp(part, least, least + ones);
    result = video.then == Video::None ? result | (part & ones) << shift
                                       : apply(video.then, part, result, 0);
  }
  return static_cast<u32>(result);
}

void run_video(Warp& warp, const Op& op, Mask active) {
  const auto video = std::bit_cast<Video>(op.immediate);
  const Argument<u32> first(warp, op.slots[1]);
  const Argument<u32> second(warp, op.slots[2]);
  const Argument<u32> third(warp, op.slots[3]);
  write_lanes<u32>(warp, op.slots[0], active, [&](unsigned lane) {
    return evaluate(video, first[lane], second[lane], third[lane]);
  });
}

}  // namespace

void add_video_rows(RowTable& table) { add_row(table, "_video", "", run_video, {}, Unit::Integer); }

}  // namespace warpmark::vgpu
