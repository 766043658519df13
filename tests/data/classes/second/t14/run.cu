#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#define ITER 16

__global__ void kernel(double *a, long n) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  for (; i < n; i += (long)blockDim.x * gridDim.x) a[i] *= 2;
}

double timestamp() {
  struct timeval tv;
  gettimeofday(&tv, 0);
  return tv.tv_sec + tv.tv_usec * 1e-6;
}

int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 1 << 20;
  int iter = argc > 2 ? atoi(argv[2]) : ITER;
  int blocks = argc > 3 ? atoi(argv[3]) : 168;
  int threads = argc > 4 ? atoi(argv[4]) : 256;
  size_t bytes = n * sizeof(double);
  double *a = (double *)malloc(bytes), *da;
  for (long i = 0; i < n; i++) a[i] = 0.1;
  cudaMalloc(&da, bytes);

  double t0 = timestamp();
  cudaMemcpy(da, a, bytes, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  double t1 = timestamp();
  for (int k = 0; k < iter; k++) kernel<<<blocks, threads>>>(da, n);
  cudaDeviceSynchronize();
  double t2 = timestamp();
  cudaMemcpy(a, da, bytes, cudaMemcpyDeviceToHost);
  double t3 = timestamp();

  FILE *f = fopen("timings.txt", "w");
  fprintf(f, "copy in   %f s  %g GB/s\n", t1 - t0, bytes / (t1 - t0) / 1e9);
  fprintf(f, "kernel    %f s  %g GB/s\n", t2 - t1, 2.0 * bytes * ITER / (t2 - t1) / 1e9);
  fprintf(f, "copy out  %f s  %g GB/s\n", t3 - t2, bytes / (t3 - t2) / 1e9);
  fclose(f);
  cudaFree(da);
  free(a);
}
