#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/vgpu/kernel.hpp"

/// The instruction set is a table, with one row for each mnemonic, mode and type.
namespace warpmark::vgpu {

struct Row {
  Handler run = nullptr;
  /// The result's type comes first, then the arguments'.
  std::vector<ptx::Type> operands;
  Unit unit = Unit::Integer;
  /// An access has movers, and gets its handler once its space is known.
  const Movers* movers = nullptr;
  bool takes_gangs = false;
};

/// Keys are opcodes without rounding, ".ftz" and floating-point ".sat", which the decoder turns
/// into steps of their own. Keys that start with "_" are such steps, and are not PTX.
using RowTable = std::map<std::string, Row, std::less<>>;

const RowTable& rows();

void add_integer_rows(RowTable& table);
void add_bit_rows(RowTable& table);
void add_float_rows(RowTable& table);
void add_half_rows(RowTable& table);
void add_conversion_rows(RowTable& table);
void add_video_rows(RowTable& table);
void add_memory_rows(RowTable& table);
void add_ordering_rows(RowTable& table);
void add_warp_rows(RowTable& table);
void add_matrix_rows(RowTable& table);
void add_bulk_rows(RowTable& table);
void add_texture_rows(RowTable& table);
void add_warpgroup_rows(RowTable& table);

}  // namespace warpmark::vgpu
