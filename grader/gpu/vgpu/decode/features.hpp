#pragma once

#include <string>
#include <string_view>

/// Words for what is refused: the feature as a programmer knows it, where there is one.
namespace warpmark::vgpu {

/// "textures (the instruction tex.2d.v4.f32.f32)"
std::string describe_instruction(std::string_view opcode);
/// "dynamic parallelism (the device function __cudaCDP2LaunchDeviceV2)"
std::string describe_function(std::string_view name);

}  // namespace warpmark::vgpu
