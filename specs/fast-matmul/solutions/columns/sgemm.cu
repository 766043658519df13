constexpr int kTile = 32, kRows = 4;

// Each thread keeps kRows results of one column in registers.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  const int x = threadIdx.x, first = threadIdx.y * kRows;
  const int top = blockIdx.y * kTile, column = blockIdx.x * kTile + x;
  float sums[kRows] = {};
  for (int start = 0; start < k; start += kTile) {
    for (int y = first; y < first + kRows; ++y) {
      left[y][x] = top + y < m && start + x < k ? a[(top + y) * k + start + x] : 0;
      right[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0;
    }
    __syncthreads();
    for (int i = 0; i < kTile; ++i)
      for (int r = 0; r < kRows; ++r) sums[r] += left[first + r][i] * right[i][x];
    __syncthreads();
  }
  for (int r = 0; r < kRows; ++r)
    if (top + first + r < m && column < n) c[(top + first + r) * n + column] = sums[r];
}

void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply<<<grid, dim3(kTile, kTile / kRows)>>>(a, b, c, m, n, k);
}
