#pragma once

#include "models/functions.hpp"
#include "models/list.hpp"

namespace warpmark::models {

Worked blocks_to_cover(Quantity elements, Quantity block);
WorkedList x_of_lanes(Quantity block_width);
WorkedList y_of_lanes(Quantity block_width);
/// Counts the warps that have threads both inside and outside the image.
Worked divergent_warps(Quantity width, Quantity height, Quantity block_width,
                       Quantity block_height);

/// These return the blocks per SM that one resource allows. Register allocation granularity is
/// ignored, which is exact for multiples of 8 registers and 128 threads.
Worked blocks_within_threads(const Machine& machine, Quantity threads);
Worked blocks_within_registers(Quantity per_sm, Quantity threads, Quantity per_thread);
Worked blocks_within_shared(const Machine& machine, Quantity per_block, Quantity reserved);
/// `blocks` is what the resources allow, and is capped at the SM's block limit.
Worked occupancy(const Machine& machine, Quantity threads, Quantity blocks);

/// `indices` holds each lane's index into an aligned array in global memory.
Worked sectors_touched(const List& indices, Quantity element);
/// `words` holds each lane's index of a 4-byte word in shared memory.
WorkedList banks_of(const List& words);
Worked bank_passes(const List& words);

/// Only loads are counted. Tiles are square, and a tile of 1 means no tiling.
Worked tiled_product_intensity(Quantity tile, Quantity word);
Worked roofline(Quantity intensity, Quantity peak, Quantity bandwidth);

void add_cuda_memory_functions(FunctionTable& table);

}  // namespace warpmark::models
