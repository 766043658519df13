// DRAM and L2: bandwidth against threads and against size, latency, and atomics.
#pragma once

#include "harness.cuh"

using Word = unsigned long long;
constexpr size_t kLineBytes = 128;

__global__ void scramble(Word* words, size_t size) {
  for (size_t i = thread_index(); i < size; i += thread_count()) {
    words[i] = (i + 1) * 0x9E3779B97F4A7C15;
  }
}

/// Each thread has one load under way at a time. The loads pass L1 by, so that a later pass meets
/// L2. Integers keep a card's slow double precision out of the time.
///
/// Each pass gives a block other words, as the next kernel of a program would: on a chip of two
/// halves, L2 is faster for an SM that comes back to its own. Blocks of different passes may race
/// for a word, whose value does not matter.
__global__ void stream(Word* words, size_t size, unsigned first_pass, unsigned passes) {
  for (unsigned pass = first_pass; pass < first_pass + passes; ++pass) {
    const size_t block = (blockIdx.x + pass * 101) % gridDim.x;
#pragma unroll 1
    for (size_t i = block * blockDim.x + threadIdx.x; i < size; i += thread_count()) {
      words[i] = ~__ldcg(&words[i]);
    }
  }
}

struct Streaming {
  Word* words;
  size_t bytes;
  int passes;
  int launches;
};

/// Records the blocks, their threads, the array's bytes, the passes over it, and a launch's
/// seconds.
inline void measure_stream(const char* name, const Streaming& how, int warps_per_sm) {
  const int blocks_per_sm = warps_per_sm > kWarp ? 2 : 1;
  const int blocks = blocks_per_sm * attribute(cudaDevAttrMultiProcessorCount);
  const int block = warps_per_sm / blocks_per_sm * kWarp;
  // The same work for every thread.
  const size_t threads = size_t{1} * blocks * block;
  const size_t size = std::max<size_t>(how.bytes / sizeof(Word) / threads, 1) * threads;
  unsigned launched = 0;
  const auto launch = [&] {
    stream<<<blocks, block>>>(how.words, size, launched++ * how.passes, how.passes);
  };
  record(name, blocks, block, size * sizeof(Word), how.passes,
         median_of(5, [&] { return queued_seconds(how.launches, launch); }));
}

inline int most_warps_per_sm() { return attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / kWarp; }

inline void measure_against_threads(const char* name, const Streaming& how) {
  for (const int warps : {1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 28, 32, 40, 48, 56, 64}) {
    if (warps <= most_warps_per_sm()) measure_stream(name, how, warps);
  }
}

/// The driver's own copy is about as fast as DRAM gets. Records the bytes moved, and the seconds.
inline void measure_device_copy(const DeviceArray<Word>& array) {
  const size_t half = array.size() / 2;
  const auto copy = [&] {
    check(
        cudaMemcpyAsync(array.data(), array.data() + half, half * sizeof(Word), cudaMemcpyDefault),
        "copying");
  };
  record("device_copy", 2 * half * sizeof(Word),
         median_of(5, [&] { return queued_seconds(8, copy); }));
}

__global__ void chain(Word* words, size_t stride, int steps) {
  for (size_t i = thread_index(); i < steps; i += thread_count()) {
    words[i * stride] = reinterpret_cast<Word>(&words[(i + 1) * stride]);
  }
}

/// Each load gives the address of the next.
__global__ void chase(const Word* at, int steps, long long* cycles) {
  const long long start = clock64();
#pragma unroll 8
  for (int step = 0; step < steps; ++step) at = reinterpret_cast<const Word*>(__ldcg(at));
  if (at) *cycles = clock64() - start;
}

/// Records the cycles of one load.
inline void measure_latency(const DeviceArray<Word>& array, size_t l2_bytes) {
  // An odd number of lines apart, to meet all of L2's slices and DRAM's channels.
  constexpr size_t kStride = 33 * kLineBytes / sizeof(Word);
  const int steps = static_cast<int>(l2_bytes / 4 / sizeof(Word) / kStride);
  const size_t half = array.size() / 2;
  const DeviceArray<long long> cycles(1);
  chain<<<1, kBlock>>>(array.data(), kStride, steps);
  const auto walk = [&] {
    chase<<<1, 1>>>(array.data(), steps, cycles.data());
    wait_for_device();
    return static_cast<double>(cycles.front()) / steps;
  };
  record("dram_latency", median_of(5, [&] {
           // The array's other half pushes the chain out of L2.
           stream<<<blocks_that_fill_the_card(), kBlock>>>(array.data() + half, half, 0, 1);
           return walk();
         }));
  record("l2_latency", median_of(5, walk));
}

__global__ void count(unsigned* counter, int times) {
  if (threadIdx.x % kWarp != 0) return;
  for (int i = 0; i < times; ++i) atomicAdd(counter, i + threadIdx.x);
}

/// Records how many atomics a launch makes on one address, and its seconds.
inline void measure_atomics() {
  constexpr int kTimes = 64;
  const DeviceArray<unsigned> counter(1);
  const int blocks = blocks_that_fill_the_card();
  const auto launch = [&] { count<<<blocks, kBlock>>>(counter.data(), kTimes); };
  record("atomics", blocks * kBlock / kWarp * kTimes,
         median_of(5, [&] { return queued_seconds(4, launch); }));
}

/// `bytes` is at least eight times L2.
inline void measure_memory(size_t bytes, size_t l2_bytes) {
  const DeviceArray<Word> array(bytes / sizeof(Word));
  scramble<<<blocks_that_fill_the_card(), kBlock>>>(array.data(), array.size());
  measure_against_threads("dram", {array.data(), bytes, 1, 4});
  // A quarter stays in L2 even where each half of the chip keeps its own copy.
  measure_against_threads("l2", {array.data(), l2_bytes / 4, 64, 4});
  for (const int eighths : {2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24}) {
    measure_stream("size", {array.data(), l2_bytes / 8 * eighths, 1, 50}, most_warps_per_sm());
  }
  measure_device_copy(array);
  measure_latency(array, l2_bytes);
  measure_atomics();
}
