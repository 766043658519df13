#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int kSide = 128, kDepth = 32, kThreads = 256;
// Rows that are 16 bytes longer start in different banks.
constexpr int kPadding = 8;

// Each of 2 x 4 warps keeps 4 x 2 fragments of results. The next tiles are copied while the last
// ones are multiplied.
__global__ void multiply(const half* a, const half* b, float* c, int n, int k) {
  __shared__ alignas(32) half left[2][kSide][kDepth + kPadding], right[2][kDepth][kSide + kPadding];
  const int top = blockIdx.y * kSide, edge = blockIdx.x * kSide;
  const int row = threadIdx.x / 128 * 64, column = threadIdx.x / 32 % 4 * 32;
  const auto fetch = [&](int start) {
    const int stage = start / kDepth % 2;
    for (int done = 0; done < kSide * kDepth; done += 8 * kThreads) {
      const int i = done + 8 * threadIdx.x;
      __pipeline_memcpy_async(&left[stage][i / kDepth][i % kDepth],
                              &a[(top + i / kDepth) * k + start + i % kDepth], 16);
      __pipeline_memcpy_async(&right[stage][i / kSide][i % kSide],
                              &b[(start + i / kSide) * n + edge + i % kSide], 16);
    }
    __pipeline_commit();
  };
  fragment<accumulator, 16, 16, 16, float> sums[4][2];
  for (int i = 0; i < 8; ++i) fill_fragment(sums[i / 2][i % 2], 0);
  fetch(0);
  for (int start = 0; start < k; start += kDepth) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (start + kDepth < k) fetch(start + kDepth);
    const int stage = start / kDepth % 2;
    for (int step = 0; step < kDepth; step += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> of_a[4];
      fragment<matrix_b, 16, 16, 16, half, row_major> of_b[2];
      for (int i = 0; i < 4; ++i)
        load_matrix_sync(of_a[i], &left[stage][row + 16 * i][step], kDepth + kPadding);
      for (int j = 0; j < 2; ++j)
        load_matrix_sync(of_b[j], &right[stage][step][column + 16 * j], kSide + kPadding);
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 2; ++j) mma_sync(sums[i][j], of_a[i], of_b[j], sums[i][j]);
    }
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 2; ++j)
      store_matrix_sync(&c[(top + row + 16 * i) * n + edge + column + 16 * j], sums[i][j], n,
                        mem_row_major);
}

void hgemm(const half* a, const half* b, float* c, int m, int n, int k) {
  multiply<<<dim3(n / kSide, m / kSide), kThreads>>>(a, b, c, n, k);
}
