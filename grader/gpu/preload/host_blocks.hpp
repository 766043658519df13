#pragma once

#include <cstdint>

/// A small hash table tracks the program's larger blocks from malloc and new.
namespace warpmark::preload {

struct HostBlock {
  uint64_t address = 0;
  uint64_t bytes = 0;
};

/// Returns a block of 0 bytes if no known block holds the address.
HostBlock host_block_at(uint64_t address);
/// Arranges for the virtual GPU to be told when the block that holds the address is freed.
void watch_host_block(uint64_t address);

}  // namespace warpmark::preload
