#include <unistd.h>
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void twice(double *a, size_t n) {
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (size_t)blockDim.x * gridDim.x) a[i] *= 2;
}

static double seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

static void waitFor(cudaStream_t s) {
  bool idle = false;
  while (!idle) {
    bool idle = cudaStreamQuery(s) == cudaSuccess;
    if (!idle) usleep(10);
  }
}

int main(int argc, char **argv) {
  if (argc != 5) return 1;
  size_t n = atoll(argv[1]), bytes = 8 * n;
  int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
  double *h = (double *)malloc(bytes), *d;
  for (size_t i = 0; i < n; i++) h[i] = 4;
  cudaMalloc(&d, bytes);

  double t0 = seconds();
  cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  double t1 = seconds();
  printf("in %g s, %g B/s\n", t1 - t0, bytes / (t1 - t0));
  t1 = seconds();
  for (int r = 0; r < reps; r++) twice<<<blocks, threads>>>(d, n);
  waitFor(0);
  double t2 = seconds();
  cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost);
  double t3 = seconds();
  printf("run %g s, %g B/s\n", t2 - t1, 2.0 * bytes * reps / (t2 - t1));
  printf("out %g s, %g B/s\n", t3 - t2, bytes / (t3 - t2));
  cudaFree(d);
  free(h);
}
