#include <cuda_runtime.h>
#include <chrono>
#include <iostream>
#include <vector>
#include "kernels.hpp"

int main(int argc, char** argv) {
  if (argc != 5) return 1;
  using C = std::chrono::steady_clock;
  const long n = std::stol(argv[1]);
  const int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
  std::vector<double> h(n, 5.0);
  double* d;
  cudaMalloc(&d, n * 8);
  std::chrono::duration<double> up{}, run{}, down{};
  auto t = C::now();
  cudaMemcpy(d, h.data(), n * 8, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  up = C::now() - t;
  for (int r = 0; r < reps; ++r) {
    t = C::now();
    scale_once(d, n, blocks, threads);
    run += C::now() - t;
  }
  t = C::now();
  cudaMemcpy(h.data(), d, n * 8, cudaMemcpyDeviceToHost);
  down = C::now() - t;
  std::cout << std::scientific << "up(" << up.count() << "s," << 8e-9 * n / up.count() << "GB/s) run(" << run.count() << "s,"
            << 16e-9 * n * reps / run.count() << "GB/s) down(" << down.count() << "s," << 8e-9 * n / down.count() << "GB/s)\n";
  std::cout << "largest element " << largest(d, n) << "\n";
  cudaFree(d);
}
