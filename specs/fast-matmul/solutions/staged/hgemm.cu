#include <mma.h>

using namespace nvcuda::wmma;

constexpr int kSide = 64, kDepth = 32, kThreads = 128;

// Each of 2 x 2 warps keeps 2 x 2 fragments of results. The rows of the tiles share their banks.
__global__ void multiply(const half* a, const half* b, float* c, int n, int k) {
  __shared__ alignas(32) half left[kSide][kDepth], right[kDepth][kSide];
  const int top = blockIdx.y * kSide, edge = blockIdx.x * kSide;
  const int row = threadIdx.x / 64 * 32, column = threadIdx.x / 32 % 2 * 32;
  fragment<accumulator, 16, 16, 16, float> sums[2][2];
  for (int i = 0; i < 4; ++i) fill_fragment(sums[i / 2][i % 2], 0);
  for (int start = 0; start < k; start += kDepth) {
    for (int done = 0; done < kSide * kDepth; done += 8 * kThreads) {
      const int i = done + 8 * threadIdx.x;
      (int4&)left[i / kDepth][i % kDepth] =
          (const int4&)a[(top + i / kDepth) * k + start + i % kDepth];
      (int4&)right[i / kSide][i % kSide] =
          (const int4&)b[(start + i / kSide) * n + edge + i % kSide];
    }
    __syncthreads();
    for (int step = 0; step < kDepth; step += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> of_a[2];
      fragment<matrix_b, 16, 16, 16, half, row_major> of_b[2];
      for (int i = 0; i < 2; ++i) {
        load_matrix_sync(of_a[i], &left[row + 16 * i][step], kDepth);
        load_matrix_sync(of_b[i], &right[step][column + 16 * i], kSide);
      }
      for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 2; ++j) mma_sync(sums[i][j], of_a[i], of_b[j], sums[i][j]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      store_matrix_sync(&c[(top + row + 16 * i) * n + edge + column + 16 * j], sums[i][j], n,
                        mem_row_major);
}

void hgemm(const half* a, const half* b, float* c, int m, int n, int k) {
  multiply<<<dim3(n / kSide, m / kSide), kThreads>>>(a, b, c, n, k);
}
