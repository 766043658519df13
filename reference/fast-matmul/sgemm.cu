constexpr int kSide = 128, kDepth = 16, kThreads = 256;
constexpr int kLoads = kSide * kDepth / kThreads;

// Each thread keeps 8 x 8 results in registers. They lie in four squares of 4 x 4, so that the
// threads of a warp read neighbouring words of a tile.
__global__ void __launch_bounds__(kThreads, 2)
    multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  // The tile of a is transposed, and padded so that its stores meet in few banks.
  __shared__ alignas(16) float left[kDepth][kSide + 4], right[kDepth][kSide];
  const int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4;
  const int top = blockIdx.y * kSide, edge = blockIdx.x * kSide;
  float sums[8][8] = {};
  for (int start = 0; start < k; start += kDepth) {
#pragma unroll
    for (int load = 0; load < kLoads; ++load) {
      const int row = t / kDepth + load * (kThreads / kDepth), along = t % kDepth;
      const int down = t / kSide + load * (kThreads / kSide), column = t % kSide;
      left[along][row] =
          top + row < m && start + along < k ? a[(top + row) * k + start + along] : 0;
      right[down][column] =
          start + down < k && edge + column < n ? b[(start + down) * n + edge + column] : 0;
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < kDepth; ++step) {
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j)
          sums[i][j] += left[step][y + i / 4 * 64 + i % 4] * right[step][x + j / 4 * 64 + j % 4];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 64; ++i) {
    const int row = top + y + i / 32 * 64 + i / 8 % 4, column = edge + x + i % 8 / 4 * 64 + i % 4;
    if (row < m && column < n) c[row * n + column] = sums[i / 8][i % 8];
  }
}

void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  multiply<<<grid, kThreads>>>(a, b, c, m, n, k);
}
