constexpr int kTile = 32;
constexpr int kBlockRows = 8;

// A block reads a tile along its rows, and writes its columns as rows of the result.
__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  // One more word a row puts the elements of a column into different banks.
  __shared__ float tile[kTile][kTile + 1];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int x = threadIdx.x;

  for (int y = threadIdx.y; y < kTile; y += kBlockRows) {
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < kTile; y += kBlockRows) {
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 tiles((columns + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
  transpose_tiles<<<tiles, dim3(kTile, kBlockRows)>>>(in, out, rows, columns);
}
