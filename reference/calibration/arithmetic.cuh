// The rates of fused multiply-adds, and the clock that the card keeps under that load.
#pragma once

#include "harness.cuh"

constexpr int kChains = 4;
constexpr int kStepsInRound = 128;

/// Independent chains hide the latency, and long rounds the loop's own instructions.
template <class Real>
__global__ void __launch_bounds__(kBlock)
    multiply_add(Real factor, int rounds, Real* sink, unsigned long long* most_cycles) {
  const long long start = clock64();
  Real chains[kChains];
  for (int k = 0; k < kChains; ++k) chains[k] = threadIdx.x + k;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < kStepsInRound * kChains; ++step) {
      chains[step % kChains] = fma(chains[step % kChains], factor, Real{1});
    }
  }
  Real sum = 0;
  for (const Real chain : chains) sum += chain;
  if (sum < 0) *sink = sum;  // Never, but the compiler cannot know.
  if (threadIdx.x % kWarp == 0) atomicMax(most_cycles, clock64() - start);
}

/// Records the FMAs of one wave of blocks, its cycles and its seconds.
template <class Real>
void measure_arithmetic(const char* name) {
  constexpr double kSeconds = 0.02;
  int blocks_per_sm = 0;
  check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, multiply_add<Real>, kBlock, 0),
      "asking for the occupancy");
  const int blocks = blocks_per_sm * attribute(cudaDevAttrMultiProcessorCount);
  const DeviceArray<Real> sink(1);
  const auto run = [&](int rounds) {
    const DeviceArray<unsigned long long> cycles(1);
    const double seconds = queued_seconds(1, [&] {
      multiply_add<<<blocks, kBlock>>>(Real(0.9993), rounds, sink.data(), cycles.data());
    });
    return std::pair(seconds, cycles.front());
  };
  // Double precision is 64 times slower on some cards.
  const double round_seconds = median_of(3, [&] { return run(16).first / 16; });
  const int rounds = std::max(1, static_cast<int>(kSeconds / round_seconds));
  std::vector<std::pair<double, unsigned long long>> runs(11);
  for (auto& each : runs) each = run(rounds);
  std::sort(runs.begin(), runs.end());
  const auto [seconds, cycles] = runs[runs.size() / 2];
  record(name, 1.0 * blocks * kBlock * rounds * kStepsInRound * kChains, cycles, seconds);
}
