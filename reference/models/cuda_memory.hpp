#pragma once

#include "models/functions.hpp"
#include "models/list.hpp"

/// Grids, occupancy, the accesses of one warp, and the roofline.
namespace warpmark::models {

Worked blocks_to_cover(Quantity elements, Quantity block);
/// threadIdx.x and threadIdx.y of the first warp's lanes, in a block of this width.
WorkedList x_of_lanes(Quantity block_width);
WorkedList y_of_lanes(Quantity block_width);
/// The warps of a grid over an image that have threads both inside and outside of it.
Worked divergent_warps(Quantity width, Quantity height, Quantity block_width,
                       Quantity block_height);

/// The blocks that one SM holds, by each of its resources. Registers are not rounded to the units
/// in which hardware hands them out, which is exact for multiples of 8 and of 128 threads.
Worked blocks_within_threads(const Machine& machine, Quantity threads);
Worked blocks_within_registers(Quantity per_sm, Quantity threads, Quantity per_thread);
Worked blocks_within_shared(const Machine& machine, Quantity per_block, Quantity reserved);
/// With the blocks that the resources allow, or as many of them as an SM can manage.
Worked occupancy(const Machine& machine, Quantity threads, Quantity blocks);

/// For one request to an aligned array in global memory, with each lane's index.
Worked sectors_touched(const List& indices, Quantity element);
/// For one request to shared memory, with each lane's index of a 4-byte word.
WorkedList banks_of(const List& words);
Worked bank_passes(const List& words);

/// Of the loads of a matrix product with square tiles. A tile of 1 is the product without any.
Worked tiled_product_intensity(Quantity tile, Quantity word);
Worked roofline(Quantity intensity, Quantity peak, Quantity bandwidth);

void add_cuda_memory_functions(FunctionTable& table);

}  // namespace warpmark::models
