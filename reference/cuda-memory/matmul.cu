constexpr int kTile = 16;

// A block computes one tile of c. Each element that it loads serves kTile of its threads.
__global__ void multiply_tiles(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int column = blockIdx.x * kTile + x;

  float sum = 0;
  for (int start = 0; start < k; start += kTile) {
    // Threads beyond an edge still take part: they load zeros, and come to the barriers.
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < kTile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();  // before the next turn overwrites the tiles
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 tiles((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply_tiles<<<tiles, dim3(kTile, kTile)>>>(a, b, c, m, n, k);
}
