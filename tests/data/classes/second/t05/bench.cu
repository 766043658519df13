#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>
using u64 = unsigned long long;

__global__ void scale(double* x, u64 n) {
  for (u64 i = (u64)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (u64)gridDim.x * blockDim.x) x[i] *= 2.0;
}
__global__ void count_bad(const double* x, u64 n, double want, u64* bad) {
  for (u64 i = (u64)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (u64)gridDim.x * blockDim.x)
    if (x[i] != want) atomicAdd(bad, 1ULL);
}
template <class F> long long timed(F f) {
  auto s = std::chrono::steady_clock::now();
  f();
  cudaDeviceSynchronize();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - s).count();
}
void section(const char* name, long long ns, double bytes) {
  std::printf("\"%s\":{\"ns\":%lld,\"bytes\":%.0f,\"bytes_per_s\":%.6e},", name, ns, bytes, bytes * 1e9 / ns);
}

int main(int argc, char** argv) {
  if (argc != 5) { std::puts("{\"error\":\"need size reps blocks threads\"}"); return 2; }
  const u64 n = std::stoull(argv[1]);
  const int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
  const size_t bytes = n * sizeof(double);
  std::vector<double> host(n, 3.0);
  double* dev;
  u64 *dbad, bad = 0;
  cudaMalloc(&dev, bytes);
  cudaMalloc(&dbad, sizeof bad);
  cudaMemset(dbad, 0, sizeof bad);
  cudaDeviceSynchronize();

  auto up = timed([&] { cudaMemcpy(dev, host.data(), bytes, cudaMemcpyHostToDevice); });
  auto run = timed([&] { for (int r = 0; r < reps; ++r) scale<<<blocks, threads>>>(dev, n); });
  auto down = timed([&] { cudaMemcpy(host.data(), dev, bytes, cudaMemcpyDeviceToHost); });

  count_bad<<<128, 256>>>(dev, n, std::ldexp(3.0, reps), dbad);
  cudaMemcpy(&bad, dbad, sizeof bad, cudaMemcpyDeviceToHost);

  std::printf("{\"config\":[%llu,%d,%d,%d],", n, reps, blocks, threads);
  section("upload", up, bytes);
  section("kernel", run, 2.0 * bytes * reps);
  section("download", down, bytes);
  std::printf("\"mismatches\":%llu}\n", bad);
  cudaFree(dev);
  cudaFree(dbad);
  return bad != 0;
}
