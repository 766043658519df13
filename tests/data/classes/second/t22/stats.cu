#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

__global__ void dscal2(size_t n, double *x) {
  size_t stride = size_t(gridDim.x) * blockDim.x;
#pragma unroll 4
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += stride) x[i] *= 2.0;
}

struct Span {
  cudaEvent_t a, b;
  Span() { cudaEventCreate(&a); cudaEventCreate(&b); }
  ~Span() { cudaEventDestroy(a); cudaEventDestroy(b); }
  double us() const { float ms; cudaEventElapsedTime(&ms, a, b); return 1e3 * ms; }
};

int main(int argc, char **argv) {
  if (argc != 5) return 1;
  size_t n = atol(argv[1]), bytes = 8 * n;
  int reps = atoi(argv[2]), grid = atoi(argv[3]), block = atoi(argv[4]);
  std::vector<double> x(n, 1e-3);
  double *dx;
  cudaMalloc(&dx, bytes);
  Span in, out;
  std::vector<Span> runs(reps);

  cudaEventRecord(in.a);
  cudaMemcpy(dx, x.data(), bytes, cudaMemcpyHostToDevice);
  cudaEventRecord(in.b);
  cudaDeviceSynchronize();
  for (auto &s : runs) {
    cudaEventRecord(s.a);
    dscal2<<<grid, block>>>(n, dx);
    cudaEventRecord(s.b);
  }
  cudaDeviceSynchronize();
  cudaEventRecord(out.a);
  cudaMemcpy(x.data(), dx, bytes, cudaMemcpyDeviceToHost);
  cudaEventRecord(out.b);
  cudaEventSynchronize(out.b);

  std::vector<double> t;
  for (auto &s : runs) t.push_back(s.us());
  std::sort(t.begin(), t.end());
  double mean = std::accumulate(t.begin(), t.end(), 0.0) / reps;
  printf("h2d %.2f us, %.4g GB/s\n", in.us(), bytes / in.us() / 1e3);
  printf("kernel min/mean/max = %.2f/%.2f/%.2f us, so %.4g GB/s on average and %.4g GB/s at best\n",
         t.front(), mean, t.back(), 2 * bytes / mean / 1e3, 2 * bytes / t.front() / 1e3);
  printf("d2h %.2f us, %.4g GB/s\n", out.us(), bytes / out.us() / 1e3);
  cudaFree(dx);
}
