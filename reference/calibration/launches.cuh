// What a launch costs the host and the card, and what each of its blocks costs.
#pragma once

#include "harness.cuh"

constexpr int kLaunches = 100;

__global__ void nothing(const void*, size_t) {}

/// Records the blocks, how many of them the card holds at once, and the seconds.
inline void measure_empty_blocks(const char* name, int threads) {
  int blocks_per_sm = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, nothing, threads, 0),
        "asking for the occupancy");
  const int sms = attribute(cudaDevAttrMultiProcessorCount);
  const int blocks = 512 * sms;
  const auto launch = [&] { nothing<<<blocks, threads>>>(nullptr, 0); };
  record(name, blocks, blocks_per_sm * sms,
         median_of(9, [&] { return queued_seconds(20, launch); }));
}

/// A kernel that does anything at all has to fetch its arguments and see its stores arrive.
__global__ void store_one(int* values, int value) { values[thread_index()] = value; }

inline void measure_launches_on_card() {
  const int sms = attribute(cudaDevAttrMultiProcessorCount);
  const DeviceArray<int> values(sms * kBlock);
  const auto launch = [&] { store_one<<<sms, kBlock>>>(values.data(), 1); };
  record("launch_on_card", median_of(21, [&] { return queued_seconds(kLaunches, launch); }));
  measure_empty_blocks("small_blocks", kWarp);
  measure_empty_blocks("large_blocks", attribute(cudaDevAttrMaxThreadsPerBlock));
}

/// The pace of a loop of launches that the card keeps up with.
inline void measure_launches_on_host() {
  const auto loop = [] {
    for (int i = 0; i < kLaunches; ++i) nothing<<<1, kWarp>>>(nullptr, 0);
    wait_for_device();
  };
  record("launch_on_host", median_of(51, [&] { return host_seconds(loop) / kLaunches; }));
}
