#include "gpu/vgpu/decode/instructions.hpp"

#include <map>

namespace warpmark::vgpu {
namespace {

void decode_hint(Decoding& /*in*/) {}

void decode_sleep(Decoding& in) { in.out.append("_sleep", {in.source(0, kWord)}); }

}  // namespace

void decode_instruction(Emitter& out, const ptx::Instruction& instruction) {
  static const std::map<std::string, void (*)(Decoding&)> families{
      {"add", decode_carrying},
      {"addc", decode_carrying},
      {"sub", decode_carrying},
      {"subc", decode_carrying},
      {"mad", decode_carrying},
      {"madc", decode_carrying},
      {"setp", decode_comparison},
      {"set", decode_comparison},
      {"cvt", decode_conversion},
      {"mov", decode_move},
      {"ld", decode_load},
      {"ldu", decode_load},
      {"st", decode_store},
      {"atom", decode_atomic},
      {"red", decode_atomic},
      {"membar", decode_fence},
      {"fence", decode_fence},
      {"cvta", decode_address_conversion},
      {"isspacep", decode_space_test},
      {"cp", decode_async_copy},
      {"mbarrier", decode_mbarrier},
      {"call", decode_call},
      {"ret", decode_return},
      {"exit", decode_return},
      {"bar", decode_barrier},
      {"barrier", decode_barrier},
      {"shfl", decode_collective},
      {"vote", decode_collective},
      {"match", decode_collective},
      {"redux", decode_collective},
      {"elect", decode_collective},
      {"mma", decode_matrix_operation},
      {"wmma", decode_matrix_operation},
      {"ldmatrix", decode_tile_move},
      {"stmatrix", decode_tile_move},
      {"movmatrix", decode_tile_move},
      {"wgmma", decode_warpgroup_operation},
      {"mapa", decode_rank_mapping},
      {"getctarank", decode_rank_mapping},
      {"tex", decode_texture_access},
      {"tld4", decode_texture_access},
      {"suld", decode_surface_access},
      {"sust", decode_surface_access},
      {"setmaxnreg", decode_hint},
      {"prefetch", decode_hint},
      {"prefetchu", decode_hint},
      {"nanosleep", decode_sleep},
      {"createpolicy", decode_hint},
      {"applypriority", decode_hint},
      {"discard", decode_hint},
      {"griddepcontrol", decode_hint},
      {"pmevent", decode_hint},
  };
  Decoding in{out, Opcode(instruction.opcode), instruction.operands};
  if (instruction.opcode.starts_with('_')) in.opcode.refuse();
  const auto family = families.find(in.opcode.mnemonic);
  out.begin_instruction(instruction);
  (family == families.end() ? decode_arithmetic : family->second)(in);
  out.end_instruction();
}

}  // namespace warpmark::vgpu
