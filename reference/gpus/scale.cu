#include <chrono>
#include <cstdio>
#include <cstdlib>

static void check(cudaError_t error, const char* what) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

// Neighbouring threads take neighbouring elements, so that a warp's accesses coalesce.
__global__ void scale(double* values, size_t size) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += stride) {
    values[i] *= 2.0;
  }
}

// The first wait keeps earlier work out of the time, and the second keeps this work in.
template <class Work>
static double seconds_for(Work work) {
  check(cudaDeviceSynchronize(), "waiting");
  const auto start = std::chrono::steady_clock::now();
  work();
  check(cudaDeviceSynchronize(), "waiting");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

static void report(const char* section, double seconds, double bytes) {
  std::printf("%-16s %12.6f ms %12.6g GB/s\n", section, seconds * 1e3, bytes / seconds / 1e9);
}

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fprintf(stderr, "usage: %s SIZE REPETITIONS BLOCKS THREADS\n", argv[0]);
    return EXIT_FAILURE;
  }
  const size_t size = std::strtoull(argv[1], nullptr, 10);
  const int repetitions = std::atoi(argv[2]);
  const int blocks = std::atoi(argv[3]);
  const int threads = std::atoi(argv[4]);
  const size_t bytes = size * sizeof(double);

  // Pinned memory spares the copies a detour through the driver's buffer.
  double* host = nullptr;
  double* device = nullptr;
  check(cudaMallocHost(&host, bytes), "allocating on the host");
  check(cudaMalloc(&device, bytes), "allocating on the device");
  for (size_t i = 0; i < size; ++i) host[i] = static_cast<double>(i % 1000);

  // The first launch loads the kernel, which must not be timed.
  scale<<<1, 1>>>(device, 0);

  const double upload = seconds_for(
      [&] { check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), "uploading"); });
  const double compute = seconds_for([&] {
    for (int i = 0; i < repetitions; ++i) scale<<<blocks, threads>>>(device, size);
    check(cudaGetLastError(), "launching");
  });
  const double download = seconds_for(
      [&] { check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost), "downloading"); });

  // A launch reads each element and writes it.
  report("host to device", upload, static_cast<double>(bytes));
  report("kernel (total)", compute, 2.0 * static_cast<double>(bytes) * repetitions);
  report("device to host", download, static_cast<double>(bytes));

  check(cudaFree(device), "freeing");
  check(cudaFreeHost(host), "freeing");
  return EXIT_SUCCESS;
}
