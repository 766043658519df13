#include <chrono>
#include <cstdlib>
#include <iomanip>
#include <iostream>
constexpr int LANES = 3;
cudaStream_t lane[LANES], work;

__global__ void scaleKernel(double* v, size_t n) {
  for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * size_t(blockDim.x)) v[i] *= 2.0;
}

long long nanos() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

long long transfer(double* to, double* from, size_t n, cudaMemcpyKind kind) {
  long long start = nanos();
  for (int s = 0; s < LANES; ++s) {
    size_t lo = n * s / LANES, hi = n * (s + 1) / LANES;
    if (hi > lo) cudaMemcpyAsync(to + lo, from + lo, (hi - lo) * sizeof(double), kind, lane[s]);
  }
  for (auto s : lane) cudaStreamSynchronize(s);
  return nanos() - start;
}

int main(int argc, char** argv) {
  if (argc != 5) return 1;
  size_t n = std::atoll(argv[1]);
  int reps = std::atoi(argv[2]), blocks = std::atoi(argv[3]), threads = std::atoi(argv[4]);
  for (auto& s : lane) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
  double *h, *d;
  cudaMallocHost(&h, n * sizeof(double));
  cudaMallocAsync(&d, n * sizeof(double), work);
  for (size_t i = 0; i < n; ++i) h[i] = 0.5 * i + 1;
  cudaStreamSynchronize(work);

  long long a = transfer(d, h, n, cudaMemcpyHostToDevice);
  long long b = nanos();
  for (int r = 0; r < reps; ++r) scaleKernel<<<blocks, threads, 0, work>>>(d, n);
  cudaStreamSynchronize(work);
  b = nanos() - b;
  long long c = transfer(h, d, n, cudaMemcpyDeviceToHost);

  std::cout << std::setprecision(4) << "HostToDevicePinned\n" << 8.0 * n / a << " GB/s in " << a * 1e-3 << " us\n"
            << "DeviceToDevice\n" << 16.0 * n * reps / b << " GB/s in " << b * 1e-3 << " us\n"
            << "DeviceToHostPinned\n" << 8.0 * n / c << " GB/s in " << c * 1e-3 << " us\n";
  cudaFreeAsync(d, work);
  cudaStreamSynchronize(work);
  cudaFreeHost(h);
}
