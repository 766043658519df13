#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void doubler(double *x, size_t n) {
  size_t stride = (size_t)blockDim.x * gridDim.x;
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    x[i] *= 2.0;
}

double synced_ms() {
  cudaDeviceSynchronize();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char **argv) {
  if (argc != 5) {
    printf("usage: %s n reps blocks threads\n", argv[0]);
    return 1;
  }
  size_t n = atoll(argv[1]), bytes = n * sizeof(double);
  int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
  int device;
  cudaGetDevice(&device);
  double *x;
  cudaMallocManaged(&x, bytes);
  for (size_t i = 0; i < n; i++) x[i] = 1.0;

  double a = synced_ms();
  cudaMemPrefetchAsync(x, bytes, device, 0);
  double b = synced_ms();
  for (int r = 0; r < reps; r++) doubler<<<blocks, threads>>>(x, n);
  double c = synced_ms();
  cudaMemPrefetchAsync(x, bytes, cudaCpuDeviceId, 0);
  double d = synced_ms();

  printf("times [ms]: %g %g %g\n", b - a, c - b, d - c);
  printf("rates [GB/s]: %g %g %g\n", bytes / (b - a) / 1e6, 2.0 * bytes * reps / (c - b) / 1e6, bytes / (d - c) / 1e6);
  cudaFree(x);
}
