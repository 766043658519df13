#include <chrono>
#include <iostream>
#include <vector>

__global__ void fill(double* p, size_t n) {
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += size_t(gridDim.x) * blockDim.x) p[i] = 1.0;
}
__global__ void scale(double* p, size_t n) {
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += size_t(gridDim.x) * blockDim.x) p[i] *= 2.0;
}

struct Timer {
  std::chrono::steady_clock::time_point t;
  void start() { cudaDeviceSynchronize(); t = std::chrono::steady_clock::now(); }
  void stop(const char* name, double bytes) {
    cudaDeviceSynchronize();
    double s = std::chrono::duration<double>(std::chrono::steady_clock::now() - t).count();
    std::cout << name << ": " << s * 1e6 << " microseconds / " << bytes / s / 1073741824.0 << " GiB/s\n";
  }
};

int main(int argc, char** argv) {
  if (argc != 5) return 1;
  size_t n = std::stoul(argv[1]), bytes = n * sizeof(double);
  int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
  std::vector<double> output(n);
  double *input, *work;
  cudaMalloc(&input, bytes);
  cudaMalloc(&work, bytes);
  fill<<<blocks, threads>>>(input, n);

  Timer timer;
  timer.start();
  cudaMemcpy(work, input, bytes, cudaMemcpyDefault);
  timer.stop("Upload", bytes);
  timer.start();
  for (int r = 0; r < reps; ++r) scale<<<blocks, threads>>>(work, n);
  timer.stop("Scale", 2.0 * bytes * reps);
  timer.start();
  cudaMemcpy(output.data(), work, bytes, cudaMemcpyDefault);
  timer.stop("Download", bytes);
  cudaFree(input);
  cudaFree(work);
}
