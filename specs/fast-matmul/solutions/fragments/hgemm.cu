#include <mma.h>

using namespace nvcuda::wmma;

// Each warp computes one fragment of 16 x 16 results, straight from global memory.
__global__ void multiply(const half* a, const half* b, float* c, int n, int k) {
  const int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16, column = blockIdx.x * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  for (int start = 0; start < k; start += 16) {
    load_matrix_sync(left, a + row * k + start, k);
    load_matrix_sync(right, b + start * n + column, n);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c + row * n + column, sums, n, mem_row_major);
}

void hgemm(const half* a, const half* b, float* c, int m, int n, int k) {
  multiply<<<dim3(n / 16, m / 64), dim3(32, 4)>>>(a, b, c, n, k);
}
