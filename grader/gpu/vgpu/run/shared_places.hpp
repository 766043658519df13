#pragma once

#include "gpu/vgpu/run/state.hpp"

/// The tag of a shared address names an array. The tags of the block's own arrays come first, and
/// then those of each rank of its cluster.
namespace warpmark::vgpu {

struct SharedPlace {
  /// The array is null if the address has no such tag.
  const OnChipArray* array = nullptr;
  Block* owner = nullptr;
  /// This is the address of the first byte of the owner's shared memory.
  uint64_t origin = 0;
  uint64_t array_bytes = 0;
};

inline SharedPlace shared_place_of(const Warp& warp, uint64_t address) {
  const std::vector<OnChipArray>& arrays = warp.kernel().shared_arrays;
  std::vector<Block>& blocks = warp.block->cluster->blocks;
  const size_t tag = OnChipArray::index_at(address);
  const bool is_own = tag < arrays.size();
  if (!is_own && tag / arrays.size() > blocks.size()) return {.owner = warp.block};
  const OnChipArray& array = arrays[is_own ? tag : tag % arrays.size()];
  return {&array, is_own ? warp.block : &blocks[tag / arrays.size() - 1], OnChipArray::tag(tag),
          array.bytes > 0 ? array.bytes : warp.grid().dynamic_shared_bytes};
}

/// Returns the address of the same byte in the block of that rank.
inline uint64_t in_rank(const Kernel& kernel, uint64_t address, uint64_t rank) {
  const size_t arrays = kernel.shared_arrays.size();
  const size_t tag = OnChipArray::index_at(address);
  return address - OnChipArray::tag(tag) + OnChipArray::tag(tag % arrays + (rank + 1) * arrays);
}

/// Returns the address of a byte of the block's own shared memory, with the tag of its array.
inline uint64_t tagged_address(const Kernel& kernel, uint64_t offset) {
  size_t holder = kDynamicArray;
  for (size_t i = 0; i < kernel.shared_arrays.size(); ++i) {
    if (offset - kernel.shared_arrays[i].offset < kernel.shared_arrays[i].bytes) holder = i;
  }
  return OnChipArray::tag(holder) + offset;
}

}  // namespace warpmark::vgpu
