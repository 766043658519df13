#pragma once

#include <string>
#include <string_view>

/// These name an unsupported feature for the user, as in "this form of textures (the instruction
/// tex.cube...)".
namespace warpmark::vgpu {

std::string describe_instruction(std::string_view opcode);
std::string describe_function(std::string_view name);

}  // namespace warpmark::vgpu
