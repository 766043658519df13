#include <cuda/pipeline>

constexpr int SIDE = 32, DEPTH = 16, STAGES = 3;

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k, int across) {
  __shared__ float as[STAGES][SIDE][DEPTH], bs[STAGES][DEPTH][SIDE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.x / across * SIDE, left = blockIdx.x % across * SIDE;
  const int turns = (k + DEPTH - 1) / DEPTH;
  auto pipe = cuda::make_pipeline();

  // Always commits a stage, an empty one after the last turn.
  auto fetch = [&](int turn) {
    pipe.producer_acquire();
    if (turn < turns) {
      const int s = turn % STAGES, k0 = turn * DEPTH;
      for (int e = 16 * y + x; e < SIDE * DEPTH; e += 256) {
        int r = e / DEPTH, q = e % DEPTH;
        if (top + r < m && k0 + q < k)
          cuda::memcpy_async(&as[s][r][q], a + size_t(top + r) * k + k0 + q, sizeof(float), pipe);
        else
          as[s][r][q] = 0;
        r = e / SIDE, q = e % SIDE;
        if (k0 + r < k && left + q < n)
          cuda::memcpy_async(&bs[s][r][q], b + size_t(k0 + r) * n + left + q, sizeof(float), pipe);
        else
          bs[s][r][q] = 0;
      }
    }
    pipe.producer_commit();
  };

  float total[2][2] = {};
  fetch(0);
  fetch(1);
  for (int turn = 0; turn < turns; ++turn) {
    pipe.consumer_wait();
    __syncthreads();  // this turn's tiles are there, and nobody reads the last turn's any more
    fetch(turn + 2);
    const int s = turn % STAGES;
    for (int q = 0; q < DEPTH; ++q)
      for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 2; ++j) total[i][j] += as[s][y + 16 * i][q] * bs[s][q][x + 16 * j];
    pipe.consumer_release();
  }
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j) {
      const int row = top + y + 16 * i, column = left + x + 16 * j;
      if (row < m && column < n) c[size_t(row) * n + column] = total[i][j];
    }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int across = (n + SIDE - 1) / SIDE, down = (m + SIDE - 1) / SIDE;
  product<<<across * down, dim3(16, 16)>>>(a, b, c, m, n, k, across);
}
