// Eleven GPU course labs, each timed at the steps by which a student would speed it up.
#include <cuda_fp16.h>
#include <mma.h>

#include "timing.cuh"

using namespace nvcuda;

#define STEP(name, kernel, grid, block, ...) \
  measure(name, [&] { kernel<<<grid, block>>>(__VA_ARGS__); })

constexpr unsigned ALL_LANES = 0xffffffff;

__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(ALL_LANES, v, d);
  return v;
}

template <bool COALESCED>
__global__ void sgemm_simple(const float* a, const float* b, float* c, int m, int n, int k) {
  int row = blockIdx.y * 32 + (COALESCED ? threadIdx.y : threadIdx.x);
  int col = blockIdx.x * 32 + (COALESCED ? threadIdx.x : threadIdx.y);
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}

__global__ void sgemm_shared(const float* a, const float* b, float* c, int n, int k) {
  __shared__ float as[32][32], bs[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 32 + ty, col = blockIdx.x * 32 + tx;
  float sum = 0;
  for (int t = 0; t < k; t += 32) {
    as[ty][tx] = a[row * k + t + tx];
    bs[ty][tx] = b[(t + ty) * n + col];
    __syncthreads();
    for (int i = 0; i < 32; ++i) sum += as[ty][i] * bs[i][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

template <int TM, int TN>
__global__ void sgemm_registers(const float* a, const float* b, float* c, int n, int k) {
  constexpr int THREADS = 64 * 64 / (TM * TN);
  __shared__ float as[64][8], bs[8][64];
  int row = threadIdx.x / (64 / TN) * TM, col = threadIdx.x % (64 / TN) * TN;
  a += blockIdx.y * 64 * k;
  b += blockIdx.x * 64;
  c += blockIdx.y * 64 * n + blockIdx.x * 64;
  float sum[TM][TN] = {};
  for (int t = 0; t < k; t += 8) {
    for (int offset = 0; offset < 64 * 8; offset += THREADS) {
      int i = offset + threadIdx.x;
      as[i / 8][i % 8] = a[i / 8 * k + t + i % 8];
      bs[i / 64][i % 64] = b[(t + i / 64) * n + i % 64];
    }
    __syncthreads();
    for (int d = 0; d < 8; ++d)
      for (int i = 0; i < TM; ++i)
        for (int j = 0; j < TN; ++j) sum[i][j] += as[row + i][d] * bs[d][col + j];
    __syncthreads();
  }
  for (int i = 0; i < TM; ++i)
    for (int j = 0; j < TN; ++j) c[(row + i) * n + col + j] = sum[i][j];
}

void sgemm_lab(const float* a, const float* b, float* c) {
  ladder = "sgemm";
  int m = 768, n = 1024, k = 128;
  dim3 small_tiles(n / 32, m / 32), large_tiles(n / 64, m / 64), block(32, 32);
  STEP("naive", sgemm_simple<false>, small_tiles, block, a, b, c, m, n, k);
  STEP("coalesced", sgemm_simple<true>, small_tiles, block, a, b, c, m, n, k);
  STEP("shared_tiles", sgemm_shared, small_tiles, block, a, b, c, n, k);
  STEP("registers_1d", (sgemm_registers<8, 1>), large_tiles, 512, a, b, c, n, k);
  STEP("registers_2d", (sgemm_registers<4, 4>), large_tiles, 256, a, b, c, n, k);
}

__global__ void dot_interleaved(const float* a, const float* b, float* partial) {
  __shared__ float s[256];
  int t = threadIdx.x, i = thread_index();
  s[t] = a[i] * b[i];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = s[0];
}

template <int ITEMS>
__global__ void dot_sequential(const float* a, const float* b, float* partial) {
  __shared__ float s[256];
  int t = threadIdx.x, first = blockIdx.x * 256 * ITEMS + t;
  float sum = 0;
  for (int j = 0; j < ITEMS; ++j) sum += a[first + j * 256] * b[first + j * 256];
  s[t] = sum;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = s[0];
}

__global__ void dot_shuffle(const float* a, const float* b, float* partial, int n) {
  __shared__ float s[8];
  int t = threadIdx.x;
  float sum = 0;
  for (int i = thread_index(); i < n; i += thread_count()) sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (t % 32 == 0) s[t / 32] = sum;
  __syncthreads();
  if (t < 32) sum = warp_sum(t < 8 ? s[t] : 0);
  if (t == 0) partial[blockIdx.x] = sum;
}

void dot_lab(const float* a, const float* b, float* partial) {
  ladder = "dot";
  int n = 8 * M;
  STEP("interleaved", dot_interleaved, n / 256, 256, a, b, partial);
  STEP("sequential", dot_sequential<1>, n / 256, 256, a, b, partial);
  STEP("add_on_load", dot_sequential<2>, n / 512, 256, a, b, partial);
  STEP("grid_stride_shuffle", dot_shuffle, 1024, 256, a, b, partial, n);
}

constexpr int BINS = 4096;

__global__ void histogram_global(const int* in, unsigned* bins, int n, int copies) {
  int i = thread_index();
  if (i < n) atomicAdd(&bins[blockIdx.x % copies * BINS + in[i]], 1);
}

__global__ void histogram_shared(const int* in, unsigned* bins, int n) {
  __shared__ unsigned local[BINS];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) local[b] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&local[in[i]], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < BINS; b += blockDim.x)
    if (local[b] > 0) atomicAdd(&bins[b], local[b]);
}

void histogram_lab() {
  ladder = "histogram";
  int n = 6 * M;
  int* in = filled<int>(n, [](unsigned r) { return r >> 12; });
  unsigned* bins = filled<unsigned>(16 * BINS, [](unsigned) { return 0; });
  STEP("global_atomics", histogram_global, n / 256, 256, in, bins, n, 1);
  STEP("global_copies", histogram_global, n / 256, 256, in, bins, n, 16);
  STEP("shared_bins", histogram_shared, n / 1024, 1024, in, bins, n);
  STEP("coarsened", histogram_shared, 256, 1024, in, bins, n);
}

constexpr int RADIUS = 2, SIDE = 2 * RADIUS + 1;
__constant__ float constant_mask[SIDE * SIDE];

template <bool CONSTANT>
__global__ void convolve_simple(const float* in, const float* mask, float* out, int n) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int i = 0; i < SIDE; ++i)
    for (int j = 0; j < SIDE; ++j) {
      int row = y + i - RADIUS, col = x + j - RADIUS;
      if (row >= 0 && row < n && col >= 0 && col < n)
        sum += in[row * n + col] * (CONSTANT ? constant_mask[i * SIDE + j] : mask[i * SIDE + j]);
    }
  out[y * n + x] = sum;
}

template <int TILE>
__global__ void convolve_tiled(const float* in, float* out, int n) {
  __shared__ float s[TILE + 2 * RADIUS][TILE + 2 * RADIUS];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
  int row = y - RADIUS, col = x - RADIUS;
  s[ty][tx] = row >= 0 && row < n && col >= 0 && col < n ? in[row * n + col] : 0;
  __syncthreads();
  if (tx >= TILE || ty >= TILE || x >= n || y >= n) return;
  float sum = 0;
  for (int i = 0; i < SIDE; ++i)
    for (int j = 0; j < SIDE; ++j) sum += s[ty + i][tx + j] * constant_mask[i * SIDE + j];
  out[y * n + x] = sum;
}

void convolution_lab(const float* in, const float* mask, float* out) {
  ladder = "convolution";
  int n = 2048;
  std::vector<float> weights(SIDE * SIDE);
  cudaMemcpy(weights.data(), mask, sizeof constant_mask, cudaMemcpyDeviceToHost);
  cudaMemcpyToSymbol(constant_mask, weights.data(), sizeof constant_mask);
  auto tiles = [&](int tile) { return dim3((n + tile - 1) / tile, (n + tile - 1) / tile); };
  STEP("naive", convolve_simple<false>, tiles(16), dim3(16, 16), in, mask, out, n);
  STEP("constant_mask", convolve_simple<true>, tiles(16), dim3(16, 16), in, mask, out, n);
  STEP("tiles_12", convolve_tiled<12>, tiles(12), dim3(16, 16), in, out, n);
  STEP("tiles_28", convolve_tiled<28>, tiles(28), dim3(32, 32), in, out, n);
}

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void hgemm_global(const half* a, const half* b, float* c, int n) {
  int row = blockIdx.y * 16, col = thread_index() / 32 * 16;
  FragmentA fa;
  FragmentB fb;
  FragmentC sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int t = 0; t < n; t += 16) {
    wmma::load_matrix_sync(fa, a + row * n + t, n);
    wmma::load_matrix_sync(fb, b + t * n + col, n);
    wmma::mma_sync(sum, fa, fb, sum);
  }
  wmma::store_matrix_sync(c + row * n + col, sum, n, wmma::mem_row_major);
}

template <class Chunk, int PAD>
__global__ void hgemm_shared(const half* a, const half* b, float* c, int n) {
  constexpr int WIDTH = sizeof(Chunk) / sizeof(half);
  __shared__ __align__(32) half as[64][32 + PAD];
  __shared__ __align__(32) half bs[32][64 + PAD];
  int warp = threadIdx.x / 32, row = warp / 2 * 32, col = warp % 2 * 32;
  a += blockIdx.y * 64 * n;
  b += blockIdx.x * 64;
  c += (blockIdx.y * 64 + row) * n + blockIdx.x * 64 + col;
  FragmentA fa[2];
  FragmentB fb[2];
  FragmentC sum[4];
  for (int f = 0; f < 4; ++f) wmma::fill_fragment(sum[f], 0.0f);
  for (int t = 0; t < n; t += 32) {
    for (int i = threadIdx.x * WIDTH; i < 64 * 32; i += 128 * WIDTH) {
      *(Chunk*)&as[i / 32][i % 32] = *(const Chunk*)&a[i / 32 * n + t + i % 32];
      *(Chunk*)&bs[i / 64][i % 64] = *(const Chunk*)&b[(t + i / 64) * n + i % 64];
    }
    __syncthreads();
    for (int d = 0; d < 32; d += 16) {
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(fa[i], &as[row + 16 * i][d], 32 + PAD);
        wmma::load_matrix_sync(fb[i], &bs[d][col + 16 * i], 64 + PAD);
      }
      for (int f = 0; f < 4; ++f) wmma::mma_sync(sum[f], fa[f / 2], fb[f % 2], sum[f]);
    }
    __syncthreads();
  }
  for (int f = 0; f < 4; ++f)
    wmma::store_matrix_sync(c + f / 2 * 16 * n + f % 2 * 16, sum[f], n, wmma::mem_row_major);
}

void hgemm_lab(float* c) {
  ladder = "wmma";
  int n = 1024;
  half* a = filled<half>(2 * n * n, [](unsigned r) { return __float2half(r / 16777216.0f); });
  half* b = a + n * n;
  dim3 grid(n / 64, n / 64);
  STEP("from_global", hgemm_global, dim3(n / 64, n / 16), 128, a, b, c, n);
  STEP("shared_tiles", (hgemm_shared<half, 0>), grid, 128, a, b, c, n);
  STEP("vector_loads", (hgemm_shared<int4, 0>), grid, 128, a, b, c, n);
  STEP("padded", (hgemm_shared<int4, 8>), grid, 128, a, b, c, n);
}

__global__ void transpose_naive(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

template <int PAD, int ROWS>
__global__ void transpose_tiled(const float* in, float* out, int n) {
  __shared__ float s[32][32 + PAD];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int j = 0; j < 32; j += ROWS) s[ty + j][tx] = in[(y + ty + j) * n + x + tx];
  __syncthreads();
  for (int j = 0; j < 32; j += ROWS) out[(x + ty + j) * n + y + tx] = s[tx][ty + j];
}

void transpose_lab(const float* in, float* out) {
  ladder = "transpose";
  int n = 4000;
  dim3 grid(n / 32, n / 32);
  STEP("naive", transpose_naive, grid, dim3(32, 32), in, out, n);
  STEP("shared_tiles", (transpose_tiled<0, 32>), grid, dim3(32, 32), in, out, n);
  STEP("padded", (transpose_tiled<1, 32>), grid, dim3(32, 32), in, out, n);
  STEP("four_per_thread", (transpose_tiled<1, 8>), grid, dim3(32, 8), in, out, n);
}

__global__ void scan_kogge_stone(const float* in, float* out) {
  __shared__ float s[1024];
  int t = threadIdx.x;
  s[t] = in[thread_index()];
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    float left = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += left;
  }
  out[thread_index()] = s[t];
}

__global__ void scan_brent_kung(const float* in, float* out) {
  __shared__ float s[1024];
  int t = threadIdx.x, first = blockIdx.x * 1024 + t;
  s[t] = in[first];
  s[t + 512] = in[first + 512];
  for (int d = 1; d <= 512; d *= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * d - 1;
    if (i < 1024) s[i] += s[i - d];
  }
  for (int d = 256; d > 0; d /= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * d - 1;
    if (i + d < 1024) s[i + d] += s[i];
  }
  __syncthreads();
  out[first] = s[t];
  out[first + 512] = s[t + 512];
}

__device__ float warp_scan(float v) {
  for (int d = 1; d < 32; d *= 2) {
    float left = __shfl_up_sync(ALL_LANES, v, d);
    if (threadIdx.x % 32 >= d) v += left;
  }
  return v;
}

__global__ void scan_shuffle(const float* in, float* out) {
  __shared__ float totals[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float v = warp_scan(in[thread_index()]);
  if (lane == 31) totals[warp] = v;
  __syncthreads();
  if (warp == 0) totals[lane] = warp_scan(totals[lane]);
  __syncthreads();
  out[thread_index()] = warp > 0 ? v + totals[warp - 1] : v;
}

void scan_lab(const float* in, float* out) {
  ladder = "block_scan";
  int sections = 4096;
  STEP("kogge_stone", scan_kogge_stone, sections, 1024, in, out);
  STEP("brent_kung", scan_brent_kung, sections, 512, in, out);
  STEP("shuffle", scan_shuffle, sections, 1024, in, out);
}

template <int PLANES>
__global__ void stencil_global(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  int z = (blockIdx.z * blockDim.z + threadIdx.z) * PLANES + 1, i = (z * n + y) * n + x;
  float below = in[i - n * n], here = in[i];
  for (int p = 0; p < PLANES; ++p, i += n * n) {
    float above = in[i + n * n];
    out[i] = 0.4f * here + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above);
    below = here;
    here = above;
  }
}

__global__ void stencil_shared(const float* in, float* out, int n) {
  __shared__ float s[8][8][8];
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  int i = ((blockIdx.z * 6 + z) * n + blockIdx.y * 6 + y) * n + blockIdx.x * 6 + x;
  s[z][y][x] = in[i];
  __syncthreads();
  if (x >= 1 && x < 7 && y >= 1 && y < 7 && z >= 1 && z < 7)
    out[i] = 0.4f * s[z][y][x] + 0.1f * (s[z][y][x - 1] + s[z][y][x + 1] + s[z][y - 1][x] +
                                         s[z][y + 1][x] + s[z - 1][y][x] + s[z + 1][y][x]);
}

void stencil_lab(const float* in, float* out) {
  ladder = "stencil_3d";
  int m = 192, n = m + 2;
  STEP("naive", stencil_global<1>, dim3(m / 8, m / 8, m / 8), dim3(8, 8, 8), in, out, n);
  STEP("shared_cubes", stencil_shared, dim3(m / 6, m / 6, m / 6), dim3(8, 8, 8), in, out, n);
  STEP("wide_blocks", stencil_global<1>, dim3(m / 32, m / 8, m), dim3(32, 8), in, out, n);
  STEP("march_in_z", stencil_global<16>, dim3(m / 32, m / 8, m / 16), dim3(32, 8), in, out, n);
}

template <int LANES>
__global__ void spmv_csr(const int* starts, const int* cols, const float* values, const float* x,
                         float* y) {
  int row = thread_index() / LANES, lane = threadIdx.x % LANES;
  float sum = 0;
  for (int j = starts[row] + lane; j < starts[row + 1]; j += LANES) sum += values[j] * x[cols[j]];
  for (int d = LANES / 2; d > 0; d /= 2) sum += __shfl_down_sync(ALL_LANES, sum, d, LANES);
  if (lane == 0) y[row] = sum;
}

__global__ void spmv_ell(const int* starts, const int* cols, const float* values, const float* x,
                         float* y, int rows) {
  int row = thread_index(), length = starts[row + 1] - starts[row];
  float sum = 0;
  for (int j = 0; j < length; ++j) sum += values[j * rows + row] * x[cols[j * rows + row]];
  y[row] = sum;
}

void spmv_lab(const float* values, const float* x, float* y) {
  ladder = "spmv";
  int rows = 128 * K, total = 0;
  int* starts = filled<int>(rows + 1, [&](unsigned r) {
    int first = total;
    total += 16 + (r >> 19);
    return first;
  });
  int* cols = filled<int>(48 * rows, [](unsigned r) { return r >> 7; });
  STEP("thread_per_row", spmv_csr<1>, rows / 256, 256, starts, cols, values, x, y);
  STEP("warp_per_row", spmv_csr<32>, rows / 8, 256, starts, cols, values, x, y);
  STEP("eight_lanes_per_row", spmv_csr<8>, rows / 32, 256, starts, cols, values, x, y);
  STEP("ell", spmv_ell, rows / 256, 256, starts, cols, values, x, y, rows);
}

template <bool FAST>
__device__ void attract(float4 self, float4 other, float3& a) {
  float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
  float squared = dx * dx + dy * dy + dz * dz + 1e-4f;
  float inverse = FAST ? rsqrtf(squared) : 1.0f / sqrtf(squared);
  float scale = other.w * inverse * inverse * inverse;
  a = make_float3(a.x + dx * scale, a.y + dy * scale, a.z + dz * scale);
}

template <bool FAST>
__global__ void nbody_global(const float4* bodies, float3* out, int n) {
  float4 self = bodies[thread_index()];
  float3 a = {};
  for (int j = 0; j < n; ++j) attract<FAST>(self, bodies[j], a);
  out[thread_index()] = a;
}

template <int TILE>
__global__ void nbody_shared(const float4* bodies, float3* out, int n) {
  __shared__ float4 s[TILE];
  float4 self = bodies[thread_index()];
  float3 a = {};
  for (int t = 0; t < n; t += TILE) {
    s[threadIdx.x] = bodies[t + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < TILE; ++j) attract<true>(self, s[j], a);
    __syncthreads();
  }
  out[thread_index()] = a;
}

void nbody_lab(const float4* bodies, float3* out) {
  ladder = "nbody";
  int n = 4096;
  STEP("naive", nbody_global<false>, n / 256, 256, bodies, out, n);
  STEP("rsqrt", nbody_global<true>, n / 256, 256, bodies, out, n);
  STEP("shared_tiles", nbody_shared<256>, n / 256, 256, bodies, out, n);
  STEP("small_blocks", nbody_shared<64>, n / 64, 64, bodies, out, n);
}

template <int LANES>
__global__ void softmax_three_passes(const float* in, float* out, int n) {
  int first = thread_index() / LANES * n, lane = threadIdx.x % LANES;
  float top = -INFINITY, sum = 0;
  for (int j = lane; j < n; j += LANES) top = fmaxf(top, in[first + j]);
  for (int d = LANES / 2; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, d));
  for (int j = lane; j < n; j += LANES) sum += expf(in[first + j] - top);
  if (LANES > 1) sum = warp_sum(sum);
  for (int j = lane; j < n; j += LANES) out[first + j] = expf(in[first + j] - top) / sum;
}

template <int ITEMS>
__global__ void softmax_registers(const float* in, float* out) {
  int first = thread_index() / 32 * 32 * ITEMS + threadIdx.x % 32;
  float v[ITEMS], top = -INFINITY, sum = 0;
  for (int j = 0; j < ITEMS; ++j) top = fmaxf(top, v[j] = in[first + 32 * j]);
  for (int d = 16; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, d));
  for (int j = 0; j < ITEMS; ++j) sum += v[j] = __expf(v[j] - top);
  float scale = 1.0f / warp_sum(sum);
  for (int j = 0; j < ITEMS; ++j) out[first + 32 * j] = v[j] * scale;
}

void softmax_lab(const float* in, float* out) {
  ladder = "softmax";
  constexpr int rows = 16 * K, n = 512;
  STEP("thread_per_row", softmax_three_passes<1>, rows / 128, 128, in, out, n);
  STEP("warp_per_row", softmax_three_passes<32>, rows / 4, 128, in, out, n);
  STEP("row_in_registers", softmax_registers<n / 32>, rows / 4, 128, in, out);
}

int main(int argc, char** argv) {
  start(argc, argv);
  float *a = random_floats(16 * M), *b = a + 8 * M, *out = random_floats(16 * M);
  sgemm_lab(a, b, out);
  dot_lab(a, b, out);
  histogram_lab();
  convolution_lab(a, b, out);
  hgemm_lab(out);
  transpose_lab(a, out);
  scan_lab(a, out);
  stencil_lab(a, out);
  spmv_lab(a, b, out);
  nbody_lab((const float4*)a, (float3*)out);
  softmax_lab(a, out);
}
