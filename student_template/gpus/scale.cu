#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Wrap each CUDA call in this: a call that fails says so only through its result.
#define CHECK(call)                                                                       \
  do {                                                                                    \
    const cudaError_t error = (call);                                                     \
    if (error != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(error)); \
      std::exit(EXIT_FAILURE);                                                            \
    }                                                                                     \
  } while (false)

// Your kernel goes here.

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fprintf(stderr, "usage: %s SIZE REPETITIONS BLOCKS THREADS\n", argv[0]);
    return EXIT_FAILURE;
  }
  const size_t size = std::strtoull(argv[1], nullptr, 10);
  const int repetitions = std::atoi(argv[2]);
  const int blocks = std::atoi(argv[3]);
  const int threads = std::atoi(argv[4]);
  std::printf("%zu elements, %d repetitions, %d blocks of %d threads\n", size, repetitions, blocks,
              threads);

  std::vector<double> values(size, 1.0);

  // 1. Allocate the array on the device and copy it there. Time the copy.

  // 2. Launch the kernel once for each repetition. Time all launches together.

  // 3. Copy the array back. Time the copy.

  // 4. Print the time and the bandwidth of each of the three.

  return EXIT_SUCCESS;
}
