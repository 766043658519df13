#include "gpu/vgpu/decode/instructions.hpp"
#include "gpu/vgpu/texel_access.hpp"

namespace warpmark::vgpu {
namespace {

TexelAccess texel_access_at(Decoding& in, const ptx::Operand& place) {
  const std::string geometry = in.opcode.take_one_of({"1d", "2d", "3d", "a1d", "a2d"});
  if (geometry.empty() || place.kind != ptx::Operand::Address || place.items.size() != 2)
    in.opcode.refuse();
  const bool is_layered = geometry[0] == 'a';
  const size_t count = geometry[geometry.size() - 2] - '0' + (is_layered ? 1 : 0);
  const std::vector<ptx::Operand> items = items_of(place.items[1]);
  if (items.size() < count) in.opcode.refuse();
  TexelAccess access{in.out.source(place.items[0], kLong)};
  if (is_layered) access.layer = in.out.source(items[0], kWord);
  for (size_t i = is_layered ? 1 : 0; i < count; ++i)
    access.coordinates.push_back(in.out.source(items[i], kWord));
  return access;
}

void append_texel_access(Emitter& out, const std::string& key, TexelAccess access) {
  out.append(key, {}).immediate = std::ssize(out.kernel().details);
  out.kernel().details.emplace_back(std::move(access));
}

}  // namespace

void decode_texture_access(Decoding& in) {
  Emitter& out = in.out;
  TexelAccess access = texel_access_at(in, in.operand(1));
  const std::string channel = in.opcode.take_one_of({"r", "g", "b", "a"});
  if (!channel.empty()) access.gathered = std::string_view("rgba").find(channel);
  if (!in.opcode.take("v4") || in.opcode.type(0).bytes != 4 || in.operands.size() != 2 ||
      access.gathered.has_value() != (in.opcode.mnemonic == "tld4") ||
      (access.gathered && access.coordinates.size() != 2))
    in.opcode.refuse();
  in.opcode.expect_nothing_left();
  access.has_whole_coordinates = in.opcode.type(1).kind != ptx::Type::Float;
  access.values = registers_in(in, 0, true, 4);
  if (access.values.size() != 4) in.opcode.refuse();
  const std::vector<Slot> texel{out.temporary(), out.temporary(), out.temporary(), out.temporary(),
                                out.temporary()};
  // The texture unit is twice as fast on linear memory.
  const float share = access.has_whole_coordinates && access.coordinates.size() == 1 ? 0.5 : 1;
  append_texel_access(out, "_fetch_texels", std::move(access));
  // A filter reads channels and neighbours that the program may never use.
  for (unsigned bytes = 1; bytes <= 16; bytes *= 2) {
    append_hidden_access(out, AccessKind::Load, ptx::Space::Global, bytes, texel,
                         {.used_elements = 0xF, .only_copies = true, .is_texel = true});
    out.kernel().notes.back().cost.share_of_passes = share;
  }
}

void decode_surface_access(Decoding& in) {
  Emitter& out = in.out;
  const bool loads = in.opcode.mnemonic == "suld";
  TexelAccess access = texel_access_at(in, in.operand(loads ? 1 : 0));
  const std::string edge = in.opcode.take_one_of({"trap", "clamp", "zero"});
  if (edge == "clamp") access.edge = TexelAccess::Clamp;
  if (edge == "zero") access.edge = TexelAccess::Zero;
  in.opcode.take_one_of({"v2", "v4"});
  in.opcode.take_one_of({"ca", "cg", "cs", "cv", "wb", "wt"});
  if (!in.opcode.take("b")) in.opcode.refuse();
  in.opcode.expect_nothing_left();
  const ptx::Type type = in.opcode.type(0);
  const std::vector<Slot> data = registers_in(in, loads ? 0 : 1, loads, type.bytes);
  const AccessKind kind = loads ? AccessKind::Load : AccessKind::Store;
  const Slot address = out.temporary();
  append_texel_access(out, "_use_surface", std::move(access));
  append_access(out, transfer_key(kind, data.size(), type), data,
                {.slots = {address},
                 .space = ptx::Space::Global,
                 .access = kind,
                 .bytes = static_cast<uint8_t>(data.size() * type.bytes),
                 .elements = static_cast<uint8_t>(data.size())},
                {.used_elements = 0xF, .only_copies = true, .is_texel = true});
  hide_last_operation(out);
}

}  // namespace warpmark::vgpu
