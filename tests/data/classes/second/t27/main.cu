#include <cooperative_groups.h>
#include <chrono>
#include <iostream>
#include <vector>
namespace cg = cooperative_groups;

extern __device__ double apply(double v);

__global__ void transform(double* v, size_t n) {
  cg::grid_group grid = cg::this_grid();
  for (size_t i = grid.thread_rank(); i < n; i += grid.size()) v[i] = apply(v[i]);
}

int main(int argc, char** argv) {
  std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() != 4) return 1;
  size_t n = std::stoul(args[0]);
  const int reps = std::stoi(args[1]);
  const dim3 grid(std::stoi(args[2])), block(std::stoi(args[3]));
  const size_t bytes = n * sizeof(double);
  std::vector<double> host(n, 42.0);
  double* dev = nullptr;
  cudaMalloc(&dev, bytes);

  std::vector<std::chrono::steady_clock::time_point> marks;
  auto mark = [&] { cudaDeviceSynchronize(); marks.push_back(std::chrono::steady_clock::now()); };
  void* params[] = {&dev, &n};
  mark();
  cudaMemcpy(dev, host.data(), bytes, cudaMemcpyDefault);
  mark();
  for (int r = 0; r < reps; ++r) cudaLaunchKernel((void*)transform, grid, block, params, 0, nullptr);
  mark();
  cudaMemcpy(host.data(), dev, bytes, cudaMemcpyDefault);
  mark();

  const char* names[] = {"to_device", "transform", "to_host"};
  for (int s = 0; s < 3; ++s) {
    double t = std::chrono::duration<double>(marks[s + 1] - marks[s]).count();
    double volume = s == 1 ? 2.0 * reps * bytes : bytes;
    std::cout << "- phase: " << names[s] << "\n  seconds: " << t << "\n  gib_per_s: " << volume / t / (1 << 30) << "\n";
  }
  cudaFree(dev);
}
