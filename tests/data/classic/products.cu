// The steps by which products of matrices are made faster.

#include "timing.cuh"

template <bool kCoalesced>
__global__ void naive(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int row = kCoalesced ? y : x, column = kCoalesced ? x : y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void summed_in_memory(const float* a, const float* b, float* c, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x,
            row = blockIdx.y * blockDim.y + threadIdx.y;
  c[row * n + column] = 0;
  for (int k = 0; k < n; ++k) c[row * n + column] += a[row * n + k] * b[k * n + column];
}

template <class T, int kTile, int kPadding = 0>
__global__ void tiled(const T* a, const T* b, T* c, int n) {
  __shared__ T left[kTile][kTile + kPadding], right[kTile][kTile + kPadding];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  T sum = 0;
  for (int start = 0; start < n; start += kTile) {
    left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

__global__ void tiled_dynamically(const float* a, const float* b, float* c, int n) {
  extern __shared__ float tiles[];
  const int side = blockDim.x, x = threadIdx.x, y = threadIdx.y;
  float *left = tiles, *right = tiles + side * side, sum = 0;
  const int row = blockIdx.y * side + y, column = blockIdx.x * side + x;
  for (int start = 0; start < n; start += side) {
    left[y * side + x] = a[row * n + start + x];
    right[y * side + x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += left[y * side + k] * right[k * side + x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void coarsened(const float* a, const float* b, float* c, int n) {
  __shared__ float left[32][32], right[32][32];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y,
            first = blockIdx.x * 128 + x;
  float sums[4] = {};
  for (int start = 0; start < n; start += 32) {
    left[y][x] = a[row * n + start + x];
    for (int j = 0; j < 4; ++j) {
      right[y][x] = b[(start + y) * n + first + 32 * j];
      __syncthreads();
      for (int k = 0; k < 32; ++k) sums[j] += left[y][k] * right[k][x];
      __syncthreads();
    }
  }
  for (int j = 0; j < 4; ++j) c[row * n + first + 32 * j] = sums[j];
}

// A block computes kSide x kSide results, and a thread kRows x kColumns, which lie together or
// apart.
template <int kSide, int kDepth, int kRows, int kColumns, bool kApart, int kBlocks = 1>
__global__ void __launch_bounds__(kSide* kSide / kRows / kColumns, kBlocks)
    in_registers(const float* a, const float* b, float* c, int n) {
  constexpr int kAcross = kSide / kColumns, kThreads = kAcross * kSide / kRows;
  __shared__ float left[kSide * kDepth], right[kDepth * kSide];
  const int x = threadIdx.x % kAcross, y = threadIdx.x / kAcross;
  const auto column = [&](int j) { return kApart ? x + j * kAcross : x * kColumns + j; };
  a += blockIdx.y * kSide * n, b += blockIdx.x * kSide,
      c += blockIdx.y * kSide * n + blockIdx.x * kSide;
  float sums[kRows][kColumns] = {};
  for (int start = 0; start < n; start += kDepth) {
    for (int round = 0; round < kSide * kDepth; round += kThreads) {
      const int i = round + threadIdx.x;
      left[i] = a[i / kDepth * n + start + i % kDepth];
      right[i] = b[(start + i / kSide) * n + i % kSide];
    }
    __syncthreads();
    for (int k = 0; k < kDepth; ++k) {
      float of_a[kRows], of_b[kColumns];
      for (int i = 0; i < kRows; ++i) of_a[i] = left[(y * kRows + i) * kDepth + k];
      for (int j = 0; j < kColumns; ++j) of_b[j] = right[k * kSide + column(j)];
      for (int i = 0; i < kRows; ++i)
        for (int j = 0; j < kColumns; ++j) sums[i][j] += of_a[i] * of_b[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < kColumns; ++j) c[(y * kRows + i) * n + column(j)] = sums[i][j];
}

template <bool kPrefetches>
__global__ void __launch_bounds__(256) vectorised(const float* a, const float* b, float* c, int n) {
  __shared__ float4 left[8][32], right[8][32];
  const int t = threadIdx.x, x = t % 16, y = t / 16;
  const float* from_a = a + (blockIdx.y * 128 + t / 2) * n + t % 2 * 4;
  const float* from_b = b + t / 32 * n + blockIdx.x * 128 + t % 32 * 4;
  float sums[8][8] = {};
  float4 next_a = *(const float4*)from_a, next_b = *(const float4*)from_b;
  for (int start = 0; start < n; start += 8) {
    if (!kPrefetches)
      next_a = *(const float4*)(from_a + start), next_b = *(const float4*)(from_b + start * n);
    for (int i = 0; i < 4; ++i) ((float*)left[t % 2 * 4 + i])[t / 2] = (&next_a.x)[i];
    right[t / 32][t % 32] = next_b;
    __syncthreads();
    if (kPrefetches && start + 8 < n)
      next_a = *(const float4*)(from_a + start + 8),
      next_b = *(const float4*)(from_b + (start + 8) * n);
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float4 of_a[] = {left[k][y], left[k][y + 16]}, of_b[] = {right[k][x], right[k][x + 16]};
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) sums[i][j] += ((const float*)of_a)[i] * ((const float*)of_b)[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 16; ++i) {
    const float* four = &sums[i / 2][i % 2 * 4];
    *(float4*)&c[(blockIdx.y * 128 + i / 8 * 64 + 4 * y + i / 2 % 4) * n + blockIdx.x * 128 +
                 i % 2 * 64 + 4 * x] = {four[0], four[1], four[2], four[3]};
  }
}

__global__ void in_local_memory(const float* a, const float* b, float* c, int n, int rows) {
  const int column = thread_index(), first = blockIdx.y * rows;
  float sums[16] = {};
  for (int k = 0; k < n; ++k) {
    const float value = b[k * n + column];
#pragma unroll 1
    for (int i = 0; i < rows; ++i) sums[i] += a[(first + i) * n + k] * value;
  }
  for (int i = 0; i < rows; ++i) c[(first + i) * n + column] = sums[i];
}

__global__ void untiled_registers(const float* __restrict__ a, const float* __restrict__ b,
                                  float* c, int n) {
  const int column = blockIdx.x * 64 + threadIdx.x, row = (blockIdx.y * 16 + threadIdx.y) * 4;
  float sums[4][4] = {};
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 16; ++i)
      sums[i / 4][i % 4] += a[(row + i / 4) * n + k] * b[k * n + column + i % 4 * 16];
  for (int i = 0; i < 16; ++i) c[(row + i / 4) * n + column + i % 4 * 16] = sums[i / 4][i % 4];
}

int main(int argc, char** argv) {
  start(argc, argv);
  float *a = random_floats(2 * M), *b = random_floats(2 * M), *c = random_floats(2 * M);
  for (const int n : {512, 1024}) {
    ladder = "product " + std::to_string(n);
    const auto step = [&](const char* name, auto kernel, int side, dim3 block) {
      measure(name, [&] { kernel<<<dim3(n / side, n / side), block>>>(a, b, c, n); });
    };
    if (n == 512) {
      step("strided", naive<false>, 32, {32, 32});
      step("strided 16", naive<false>, 16, {16, 16});
      step("summed in memory", summed_in_memory, 16, {16, 16});
      measure("local memory",
              [&] { in_local_memory<<<dim3(n / 128, n / 8), 128>>>(a, b, c, n, 8); });
      step("coalesced 32", naive<true>, 32, {32, 32});
      step("tiles of 8", tiled<float, 8>, 8, {8, 8});
      step("padded tiles", tiled<float, 32, 1>, 32, {32, 32});
      measure("dynamic tiles",
              [&] { tiled_dynamically<<<dim3(n / 16, n / 16), dim3(16, 16), 2048>>>(a, b, c, n); });
      measure("doubles", [&] {
        tiled<double, 16>
            <<<dim3(n / 16, n / 16), dim3(16, 16)>>>((double*)a, (double*)b, (double*)c, n);
      });
    }
    step("coalesced", naive<true>, 16, {16, 16});
    step("tiles of 16", tiled<float, 16>, 16, {16, 16});
    step("tiles of 32", tiled<float, 32>, 32, {32, 32});
    measure("coarsened", [&] { coarsened<<<dim3(n / 128, n / 32), dim3(32, 32)>>>(a, b, c, n); });
    step("registers without tiles", untiled_registers, 64, {16, 16});
    step("2 x 2", in_registers<32, 16, 2, 2, true>, 32, 256);
    step("8 x 1", in_registers<64, 8, 8, 1, true>, 64, 512);
    step("4 x 4", in_registers<64, 16, 4, 4, false>, 64, 256);
    step("4 x 4 apart", in_registers<64, 16, 4, 4, true>, 64, 256);
    step("8 x 8 of 64", in_registers<64, 8, 8, 8, false>, 64, 64);
    step("8 x 8", in_registers<128, 8, 8, 8, false>, 128, 256);
    step("8 x 8 spilled", in_registers<128, 8, 8, 8, false, 4>, 128, 256);
    step("vectorised", vectorised<false>, 128, 256);
    step("prefetched", vectorised<true>, 128, 256);
  }
}
