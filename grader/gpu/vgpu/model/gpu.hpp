#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "gpu/protocol/protocol.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::vgpu {

/// The figures of a machine file that the virtual GPU runs on, in base units.
struct Gpu {
  /// A level of the memory system, as a streaming kernel meets it.
  struct Level {
    double bandwidth = 0;
    double round_trip = 0;
    /// How sharply latency-bound throughput turns into the plateau: the p of a p-norm.
    double knee = 0;
  };

  /// Throws CannotRun for a figure that is missing or not positive.
  Gpu(const std::string& name, const std::map<std::string, double>& figures);

  protocol::DeviceFacts facts;
  double sms = 0;
  double subpartitions = 0;
  double clock = 0;
  double single_fmas = 0;  // a subpartition and cycle
  double double_fmas = 0;
  Level dram;
  Level l2;
  /// The host's share of a launch, the device's, and the device's for each block on an SM.
  double launch_call = 0;
  double launch_start = 0;
  double block_start = 0;
  /// The least time for which a block holds its place.
  double block_turnover = 0;
  /// From one atomic on a cache line to the next.
  double atomic = 0;
  /// What DRAM's time grows by, as a share of the unused part of cache lines that stores split.
  double split_line_cost = 0;
  double link_latency = 0;
  double pinned_bandwidth = 0;
  double pageable_upload_bandwidth = 0;
  double pageable_download_bandwidth = 0;

  /// 0 if not even one fits.
  uint64_t blocks_per_sm(uint64_t threads, uint64_t shared_bytes,
                         uint64_t registers = protocol::kAssumedRegisters) const;
  /// The threads that an SM has registers for, at this many a thread.
  uint64_t threads_within_registers(uint64_t registers) const;
  /// How much of the GPU a launch keeps from those of other streams, up to 1.
  double share_of(const trace::Launch& launch, uint64_t resident_blocks,
                  double bytes_per_second) const;
};

}  // namespace warpmark::vgpu
