// Measures the first card and prints one record a line. `warpmark calibrate` builds and runs it,
// and makes a machine file of the records. By hand: nvcc -O2 -arch=native calibrate.cu
#include "arithmetic.cuh"
#include "harness.cuh"
#include "launches.cuh"
#include "link.cuh"
#include "memory.cuh"

static void record_facts(const cudaDeviceProp& card) {
  std::printf("name %s\n", card.name);
  std::printf("cuda %d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  record("architecture", card.major * 10 + card.minor);
  record("sms", card.multiProcessorCount);
  record("threads_per_sm", card.maxThreadsPerMultiProcessor);
  record("blocks_per_sm", card.maxBlocksPerMultiProcessor);
  record("shared_per_sm", card.sharedMemPerMultiprocessor);
  record("memory", card.totalGlobalMem);
  record("memory_bus", card.memoryBusWidth / 8);
  record("memory_clock", attribute(cudaDevAttrMemoryClockRate) * 1e3);
  record("l2_size", card.l2CacheSize);
}

int main() {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0), "looking for a card");
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "opening the card");
  const size_t l2_bytes = card.l2CacheSize;
  const size_t bytes = std::min(std::max(16 * l2_bytes, 256 * kMiB), free_bytes / 2);
  if (bytes < 8 * l2_bytes) {
    std::fprintf(stderr, "the card has %zu MiB free, and %zu are needed\n", free_bytes / kMiB,
                 16 * l2_bytes / kMiB);
    return EXIT_FAILURE;
  }

  record("calibration", 1);  // The version of these records.
  record_facts(card);
  // This also brings an idle card up to its clock.
  measure_arithmetic<double>("double");
  measure_arithmetic<float>("single");
  measure_memory(bytes, l2_bytes);
  measure_launches_on_card();
  // Other work on the host comes and goes, so these get several chances.
  Link link(std::min(bytes, 256 * kMiB));
  for (int round = 0; round < 12; ++round) {
    measure_launches_on_host();
    link.measure();
  }
  return EXIT_SUCCESS;
}
