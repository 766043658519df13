#pragma once

#include <string>
#include <string_view>

/// These name an unsupported feature for the user, as in "textures (the instruction tex.2d...)".
namespace warpmark::vgpu {

std::string describe_instruction(std::string_view opcode);
std::string describe_function(std::string_view name);

}  // namespace warpmark::vgpu
