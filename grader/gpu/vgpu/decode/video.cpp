#include "gpu/vgpu/decode/video.hpp"

#include <bit>

#include "gpu/vgpu/rows/video.hpp"

namespace warpmark::vgpu {
namespace {

using Operations = std::map<std::string, Video::Operation>;

const Operations& operations() {
  static const Operations table{
      {"vadd", Video::Add},       {"vsub", Video::Subtract},   {"vabsdiff", Video::Distance},
      {"vavrg", Video::Mean},     {"vmin", Video::Least},      {"vmax", Video::Most},
      {"vshl", Video::ShiftLeft}, {"vshr", Video::ShiftRight}, {"vset", Video::Compare}};
  return table;
}

std::string stem_of(const Opcode& opcode) {
  return opcode.mnemonic.substr(0, opcode.mnemonic.find_last_not_of("24") + 1);
}

uint8_t take_outcomes(Opcode& opcode) {
  static const std::map<std::string, uint8_t> outcomes{
      {"lt", Video::kLess},    {"le", Video::kLess | Video::kEqual},
      {"gt", Video::kGreater}, {"ge", Video::kGreater | Video::kEqual},
      {"eq", Video::kEqual},   {"ne", Video::kLess | Video::kGreater}};
  const std::string mode = opcode.take_one_of({"lt", "le", "gt", "ge", "eq", "ne"});
  if (mode.empty()) opcode.refuse();
  return outcomes.at(mode);
}

}  // namespace

bool is_video(const Opcode& opcode) { return operations().contains(stem_of(opcode)); }

void decode_video(Decoding& in) {
  Opcode& opcode = in.opcode;
  Video video{.operation = operations().at(stem_of(opcode))};
  video.bits = opcode.mnemonic.ends_with('4') ? 8 : opcode.mnemonic.ends_with('2') ? 16 : 32;
  if (video.operation == Video::Compare) {
    video.outcomes = take_outcomes(opcode);
    opcode.types.insert(opcode.types.begin(), "u32");
  }
  video.result_signed = opcode.type(0).kind == ptx::Type::Signed;
  video.first_signed = opcode.type(1).kind == ptx::Type::Signed;
  video.second_signed = opcode.type(2).kind == ptx::Type::Signed;
  video.saturates = opcode.take("sat");
  const std::string then = opcode.take_one_of({"add", "min", "max"});
  if (!then.empty()) video.then = operations().at("v" + then);
  const bool shifts = video.operation == Video::ShiftLeft || video.operation == Video::ShiftRight;
  const bool wraps = shifts && opcode.take_one_of({"clamp", "wrap"}) == "wrap";
  opcode.expect_nothing_left();

  Slot second = in.source(2, kWord);
  if (wraps) second = in.out.compute("and.b32", {second, in.out.constant(31, kWord)});
  const Slot third = then.empty() ? second : in.source(3, kWord);
  in.out.append("_video", {in.destination(0, kWord), in.source(1, kWord), second, third})
      .immediate = std::bit_cast<int64_t>(video);
}

}  // namespace warpmark::vgpu
