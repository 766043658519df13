// This program exits with 0 and prints all six figures. It has two faults.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void scale(double* values, size_t size) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) values[i] *= 2.0;
}

static double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char** argv) {
  if (argc != 5) return EXIT_FAILURE;
  const size_t size = std::strtoull(argv[1], nullptr, 10);
  const int repetitions = std::atoi(argv[2]);
  const int blocks = std::atoi(argv[3]);
  const int threads = std::atoi(argv[4]);
  const size_t bytes = size * sizeof(double);
  std::vector<double> host(size, 0.0);
  double* device = nullptr;
  cudaMalloc(&device, bytes);

  const double start = now();
  cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice);
  const double uploaded = now();
  for (int i = 0; i < repetitions; ++i) scale<<<blocks, threads>>>(device, size);
  const double computed = now();
  cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost);
  const double downloaded = now();

  const double gigabytes = static_cast<double>(bytes) / 1e9;
  std::printf("upload:   %g s, %g GB/s\n", uploaded - start, gigabytes / (uploaded - start));
  std::printf("kernel:   %g s, %g GB/s\n", computed - uploaded,
              2 * gigabytes * repetitions / (computed - uploaded));
  std::printf("download: %g s, %g GB/s\n", downloaded - computed,
              gigabytes / (downloaded - computed));
  cudaFree(device);
}
