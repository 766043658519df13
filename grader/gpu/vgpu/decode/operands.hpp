#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "gpu/ptx/module.hpp"

namespace warpmark::vgpu {

std::string_view mnemonic_of(const ptx::Instruction& instruction);
bool is_one_of(const ptx::Instruction& instruction,
               std::initializer_list<std::string_view> mnemonics);

std::vector<size_t> registers_written(const ptx::Instruction& instruction);
std::vector<size_t> registers_read(const ptx::Instruction& instruction);

}  // namespace warpmark::vgpu
