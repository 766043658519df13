#include "kernels.hpp"
#include <algorithm>
namespace {
__global__ void scale(double* v, long n) {
  for (long i = long(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += long(gridDim.x) * blockDim.x) v[i] *= 2.0;
}
__device__ double partial[64];
__global__ void block_max(const double* v, long n) {
  __shared__ double s[128];
  double m = 0;
  for (long i = blockIdx.x * 128 + threadIdx.x; i < n; i += 64 * 128) m = fmax(m, v[i]);
  s[threadIdx.x] = m;
  for (unsigned h = 64; h > 0; h /= 2) {
    __syncthreads();
    if (threadIdx.x < h) s[threadIdx.x] = fmax(s[threadIdx.x], s[threadIdx.x + h]);
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = s[0];
}
}
void scale_once(double* v, long n, int blocks, int threads) {
  scale<<<blocks, threads>>>(v, n);
  cudaDeviceSynchronize();
}
double largest(const double* v, long n) {
  double p[64];
  block_max<<<64, 128>>>(v, n);
  cudaMemcpyFromSymbol(p, partial, sizeof p);
  return *std::max_element(p, p + 64);
}
