#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "gpu/protocol/protocol.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::vgpu {

/// Holds the figures of a machine file, in base units.
struct Gpu {
  struct Level {
    double bandwidth = 0;
    double round_trip = 0;
    /// The knee is the p of the p-norm that joins latency-bound throughput to the plateau.
    double knee = 0;
  };

  /// Throws CannotRun for a figure that is missing or not positive.
  Gpu(const std::string& name, const std::map<std::string, double>& figures);

  protocol::DeviceFacts facts;
  double sms = 0;
  double subpartitions = 0;
  double clock = 0;
  double single_fmas = 0;  // FMAs are counted per subpartition and cycle.
  double double_fmas = 0;
  double tensor_fmas = 0;
  Level dram;
  Level l2;
  /// So many bytes stay in L2 if they are only read.
  double l2_read_bytes = 0;
  /// A launch costs the host `launch_call`, and the device `launch_start` and each block's start.
  double launch_call = 0;
  double launch_start = 0;
  double block_start = 0;
  /// A block holds its place on an SM for at least this long.
  double block_turnover = 0;
  /// Atomics on one cache line follow each other at this interval.
  double atomic = 0;
  /// DRAM time grows by this factor times Traffic::split_line_share.
  double split_line_cost = 0;
  double link_latency = 0;
  double pinned_bandwidth = 0;
  double pageable_upload_bandwidth = 0;
  double pageable_download_bandwidth = 0;

  /// Returns 0 if not even one block fits.
  uint64_t blocks_per_sm(uint64_t threads, uint64_t shared_bytes,
                         uint64_t registers = protocol::kAssumedRegisters) const;
  uint64_t threads_within_registers(uint64_t registers) const;
  /// Returns the share of the GPU, up to 1, that the launch denies to other streams.
  double share_of(const trace::Launch& launch, uint64_t resident_blocks,
                  double bytes_per_second) const;
};

}  // namespace warpmark::vgpu
