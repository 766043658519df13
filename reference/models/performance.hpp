#pragma once

#include "models/machine.hpp"
#include "models/worked.hpp"

/// Peaks, times and bandwidths. `word` is the size of a number: 4 B or 8 B.
namespace warpmark::models {

Worked node_cpu_peak(const Machine& machine, Quantity word);
Worked gpu_peak(const Machine& machine, Quantity word);
Worked all_gpus_of_node(const Machine& machine, Quantity per_gpu);
Worked all_nodes(const Machine& machine, Quantity per_node);

/// Operations of a dense n x n matrix product.
Worked matmul_work(Quantity n);
Worked compute_time(Quantity work, Quantity rate);
/// One direction, all of the node's links at once.
Worked node_link_bandwidth(const Machine& machine);
Worked matrix_transfer_time(Quantity matrices, Quantity n, Quantity word, Quantity bandwidth);
Worked speedup(Quantity time_before, Quantity time_after);

/// Little's law: the bytes that must be under way to keep the GPU's DRAM busy.
Worked bytes_in_flight(const Machine& machine);
Worked threads_to_saturate(Quantity in_flight, Quantity bytes_per_thread);

/// Sectors that one block reads from L2, per element, when its threads each read one element of
/// `matrices` row-major matrices and one value that belongs to their row.
Worked row_kernel_sectors(Quantity width, Quantity height, Quantity matrices, Quantity word);

}  // namespace warpmark::models
