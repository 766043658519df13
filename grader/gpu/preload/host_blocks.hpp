#pragma once

#include <cstdint>

/// The program's larger blocks from malloc and new, as many as a small table holds.
namespace warpmark::preload {

struct HostBlock {
  uint64_t address = 0;
  uint64_t bytes = 0;
};

/// It has no bytes if no known block holds the address.
HostBlock host_block_at(uint64_t address);
/// The virtual GPU is told when the block that holds the address is freed.
void watch_host_block(uint64_t address);

}  // namespace warpmark::preload
