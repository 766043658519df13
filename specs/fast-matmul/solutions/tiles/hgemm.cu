#include <cuda_fp16.h>

constexpr int kTile = 32;

__global__ void multiply(const half* a, const half* b, float* c, int n, int k) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < k; start += kTile) {
    left[y][x] = __half2float(a[row * k + start + x]);
    right[y][x] = __half2float(b[(start + y) * n + column]);
    __syncthreads();
    for (int i = 0; i < kTile; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

void hgemm(const half* a, const half* b, float* c, int m, int n, int k) {
  multiply<<<dim3(n / kTile, m / kTile), dim3(kTile, kTile)>>>(a, b, c, n, k);
}
