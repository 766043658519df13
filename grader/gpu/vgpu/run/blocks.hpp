#pragma once

#include "gpu/vgpu/run/state.hpp"

/// Starts and aborts the clusters, blocks and warps of a worker.
namespace warpmark::vgpu {

/// The cluster must have its blocks, with their resident indices.
void start_cluster(Worker& worker, uint64_t number, Cluster& cluster);

size_t hash_of(const Cluster& cluster, size_t hash);

/// Blames the first thread that is still alive.
[[noreturn]] void abort_cluster(Cluster& cluster, trace::Fault::Kind kind,
                                const std::string& action);

}  // namespace warpmark::vgpu
