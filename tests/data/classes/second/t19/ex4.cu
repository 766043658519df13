#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__global__ void gpu_double(double *A, unsigned long N) {
  unsigned long i = blockDim.x * (unsigned long)blockIdx.x + threadIdx.x;
  while (i < N) {
    A[i] = A[i] * 2;
    i += blockDim.x * (unsigned long)gridDim.x;
  }
}

void show(const char *s, clock_t ticks, double bytes) {
  double sec = (double)ticks / CLOCKS_PER_SEC;
  printf("%s\t%ld ticks = %f s\t%e GBytesS\n", s, (long)ticks, sec, bytes / sec / 1e9);
}

int main(int argc, char *argv[]) {
  unsigned long N = 1000000;
  int R = 10, B = 84, T = 128;
  if (argc > 1) sscanf(argv[1], "%lu", &N);
  if (argc > 2) sscanf(argv[2], "%d", &R);
  if (argc > 3) sscanf(argv[3], "%d", &B);
  if (argc > 4) sscanf(argv[4], "%d", &T);
  cudaSetDeviceFlags(cudaDeviceScheduleSpin);
  double *A, *dA;
  cudaMallocHost((void **)&A, N * sizeof *A);
  cudaMalloc((void **)&dA, N * sizeof *A);
  for (unsigned long i = 0; i < N; i++) A[i] = 7;

  clock_t up = -clock();
  cudaMemcpy(dA, A, N * sizeof *A, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  up += clock();
  clock_t calc = -clock();
  for (int r = 0; r < R; r++) gpu_double<<<B, T>>>(dA, N);
  cudaDeviceSynchronize();
  calc += clock();
  clock_t down = -clock();
  cudaMemcpy(A, dA, N * sizeof *A, cudaMemcpyDeviceToHost);
  down += clock();

  show("to gpu", up, 8.0 * N);
  show("on gpu", calc, 16.0 * N * R);
  show("from gpu", down, 8.0 * N);
  cudaFree(dA);
  cudaFreeHost(A);
  return 0;
}
