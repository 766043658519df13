#pragma once

#include "models/machine.hpp"
#include "models/worked.hpp"

/// In these functions, `word` is the size of a number: 4 B or 8 B.
namespace warpmark::models {

Worked node_cpu_peak(const Machine& machine, Quantity word);
Worked gpu_peak(const Machine& machine, Quantity word);
Worked all_gpus_of_node(const Machine& machine, Quantity per_gpu);
Worked all_nodes(const Machine& machine, Quantity per_node);

Worked matmul_work(Quantity n);
Worked compute_time(Quantity work, Quantity rate);
/// The bandwidth is for one direction, summed over the node's links.
Worked node_link_bandwidth(const Machine& machine);
Worked matrix_transfer_time(Quantity matrices, Quantity n, Quantity word, Quantity bandwidth);
Worked speedup(Quantity time_before, Quantity time_after);

/// By Little's law, this many bytes must be in flight to saturate the GPU's DRAM.
Worked bytes_in_flight(const Machine& machine);
Worked threads_to_saturate(Quantity in_flight, Quantity bytes_per_thread);

/// Returns the sectors per element that one block reads from L2, when each thread reads one element
/// of each row-major matrix and one value that belongs to its row.
Worked row_kernel_sectors(Quantity width, Quantity height, Quantity matrices, Quantity word);

}  // namespace warpmark::models
