// Ten labs of a GPU course, each as the ladder of steps by which students speed it up.
#include <cuda_fp16.h>
#include <mma.h>

#include "timing.cuh"

using namespace nvcuda;
using byte = unsigned char;

__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(0xffffffff, v, d);
  return v;
}
__device__ float block_sum(float v) {
  __shared__ float sums[32];
  int lane = threadIdx.x % 32;
  v = warp_sum(v);
  if (lane == 0) sums[threadIdx.x / 32] = v;
  __syncthreads();
  v = lane < blockDim.x / 32 ? sums[lane] : 0.0f;
  __syncthreads();
  return warp_sum(v);
}

__global__ void mm_naive(const float* a, const float* b, float* c, int n) {
  int col = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
__global__ void mm_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    as[ty][tx] = a[row * n + t + tx];
    bs[ty][tx] = b[(t + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += as[ty][k] * bs[k][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}
template <int TM, int TN>
__global__ void mm_registers(const float* a, const float* b, float* c, int n) {
  constexpr int THREADS = 64 * 64 / (TM * TN);
  __shared__ float as[64][8], bs[8][64];
  int top = blockIdx.y * 64, left = blockIdx.x * 64;
  int row = threadIdx.x / (64 / TN) * TM, col = threadIdx.x % (64 / TN) * TN;
  float sum[TM][TN] = {};
  for (int t = 0; t < n; t += 8) {
    for (int i = threadIdx.x; i < 64 * 8; i += THREADS) {
      as[i / 8][i % 8] = a[(top + i / 8) * n + t + i % 8];
      bs[i / 64][i % 64] = b[(t + i / 64) * n + left + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 8; k++)
      for (int i = 0; i < TM; i++)
        for (int j = 0; j < TN; j++) sum[i][j] += as[row + i][k] * bs[k][col + j];
    __syncthreads();
  }
  for (int i = 0; i < TM; i++)
    for (int j = 0; j < TN; j++) c[(top + row + i) * n + left + col + j] = sum[i][j];
}

__global__ void sum_modulo(const float* in, float* out, int n) {
  __shared__ float s[256];
  int t = threadIdx.x, i = thread_index();
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
template <int LOADS>
__global__ void sum_sequential(const float* in, float* out, int n) {
  __shared__ float s[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x * LOADS + t;
  float v = 0;
  for (int k = 0; k < LOADS; k++, i += blockDim.x) v += i < n ? in[i] : 0;
  s[t] = v;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
__global__ void sum_shuffle(const float* in, float* out, int n) {
  float v = 0;
  for (int i = thread_index(); i < n; i += thread_count()) v += in[i];
  v = block_sum(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

constexpr int BINS = 2048;
__global__ void hist_global(const int* in, unsigned* bins, int n, int copies) {
  int i = thread_index();
  if (i < n) atomicAdd(&bins[blockIdx.x % copies * BINS + in[i]], 1u);
}
__global__ void hist_private(const int* in, unsigned* bins, int n) {
  __shared__ unsigned mine[BINS];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) mine[b] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&mine[in[i]], 1u);
  __syncthreads();
  for (int b = threadIdx.x; b < BINS; b += blockDim.x)
    if (mine[b] > 0) atomicAdd(&bins[b], mine[b]);
}

constexpr int R = 3, SIDE = 2 * R + 1;
__constant__ float mask[SIDE * SIDE];
template <bool CONSTANT>
__global__ void blur(const float* in, const float* weights, float* out, int w, int h) {
  int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  float sum = 0;
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      int row = y + i - R, col = x + j - R;
      if (row >= 0 && row < h && col >= 0 && col < w)
        sum += in[row * w + col] * (CONSTANT ? mask[i * SIDE + j] : weights[i * SIDE + j]);
    }
  out[y * w + x] = sum;
}
template <int TILE, int ROWS>
__global__ void blur_tiled(const float* in, float* out, int w, int h) {
  constexpr int WIDE = TILE + 2 * R;
  __shared__ float tile[WIDE][WIDE];
  int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int i = ty; i < WIDE; i += blockDim.y)
    for (int j = tx; j < WIDE; j += blockDim.x) {
      int row = top + i - R, col = left + j - R;
      tile[i][j] = row >= 0 && row < h && col >= 0 && col < w ? in[row * w + col] : 0;
    }
  __syncthreads();
  for (int r = 0; r < ROWS; r++) {
    int y = ty * ROWS + r;
    float sum = 0;
    for (int i = 0; i < SIDE; i++)
      for (int j = 0; j < SIDE; j++) sum += tile[y + i][tx + j] * mask[i * SIDE + j];
    out[(top + y) * w + left + tx] = sum;
  }
}

using FragA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using FragC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;
template <int T>
__device__ void multiply(FragC (&sum)[T][T], const half* a, int lda, const half* b, int ldb) {
  FragA fa[T];
  FragB fb[T];
  for (int i = 0; i < T; i++) wmma::load_matrix_sync(fa[i], a + 16 * i * lda, lda);
  for (int j = 0; j < T; j++) wmma::load_matrix_sync(fb[j], b + 16 * j, ldb);
  for (int i = 0; i < T; i++)
    for (int j = 0; j < T; j++) wmma::mma_sync(sum[i][j], fa[i], fb[j], sum[i][j]);
}
template <int T>
__global__ void tensor_direct(const half* a, const half* b, float* c, int n) {
  int warp = threadIdx.x / 32;
  int row = (blockIdx.y * 2 + warp / 2) * 16 * T, col = (blockIdx.x * 2 + warp % 2) * 16 * T;
  FragC sum[T][T];
  for (int i = 0; i < T * T; i++) wmma::fill_fragment(sum[i / T][i % T], 0.0f);
  for (int k = 0; k < n; k += 16) multiply<T>(sum, a + row * n + k, n, b + k * n + col, n);
  for (int i = 0; i < T; i++)
    for (int j = 0; j < T; j++)
      wmma::store_matrix_sync(c + (row + 16 * i) * n + col + 16 * j, sum[i][j], n,
                              wmma::mem_row_major);
}
template <int PAD>
__global__ void tensor_shared(const half* a, const half* b, float* c, int n) {
  __shared__ __align__(32) half as[64][32 + PAD];
  __shared__ __align__(32) half bs[32][64 + PAD];
  int top = blockIdx.y * 64, left = blockIdx.x * 64;
  int warp = threadIdx.x / 32, row = warp / 2 * 32, col = warp % 2 * 32;
  FragC sum[2][2];
  for (int i = 0; i < 4; i++) wmma::fill_fragment(sum[i / 2][i % 2], 0.0f);
  for (int t = 0; t < n; t += 32) {
    for (int i = threadIdx.x * 8; i < 64 * 32; i += 128 * 8) {
      *(int4*)&as[i / 32][i % 32] = *(const int4*)&a[(top + i / 32) * n + t + i % 32];
      *(int4*)&bs[i / 64][i % 64] = *(const int4*)&b[(t + i / 64) * n + left + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 32; k += 16) multiply<2>(sum, &as[row][k], 32 + PAD, &bs[k][col], 64 + PAD);
    __syncthreads();
  }
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      wmma::store_matrix_sync(c + (top + row + 16 * i) * n + left + col + 16 * j, sum[i][j], n,
                              wmma::mem_row_major);
}

__global__ void mv_thread(const float* a, const float* x, float* y, int cols) {
  int row = thread_index();
  float sum = 0;
  for (int j = 0; j < cols; j++) sum += a[row * cols + j] * x[j];
  y[row] = sum;
}
__global__ void mv_warp(const float* a, const float* x, float* y, int cols) {
  int row = thread_index() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int j = lane; j < cols; j += 32) sum += a[row * cols + j] * x[j];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
__global__ void mv_block(const float4* a, const float4* x, float* y, int quads) {
  float sum = 0;
  for (int j = threadIdx.x; j < quads; j += blockDim.x) {
    float4 p = a[blockIdx.x * quads + j], q = x[j];
    sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

template <class Real>
__device__ byte grey(byte r, byte g, byte b) {
  return (byte)(Real(0.299) * r + Real(0.587) * g + Real(0.114) * b);
}
template <class Real, bool SWAPPED>
__global__ void to_grey(const byte* rgb, byte* out, int w, int h) {
  int u = thread_index(), v = blockIdx.y * blockDim.y + threadIdx.y;
  int x = SWAPPED ? v : u, y = SWAPPED ? u : v, i = y * w + x;
  if (x < w && y < h) out[i] = grey<Real>(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
}
__global__ void to_grey_four(const uchar4* rgb, uchar4* out, int quads) {
  int i = thread_index();
  if (i >= quads) return;
  uchar4 p = rgb[3 * i], q = rgb[3 * i + 1], r = rgb[3 * i + 2];
  out[i] = make_uchar4(grey<float>(p.x, p.y, p.z), grey<float>(p.w, q.x, q.y),
                       grey<float>(q.z, q.w, r.x), grey<float>(r.y, r.z, r.w));
}

constexpr int DIMS = 16, CLUSTERS = 32;
template <bool BY_FEATURE>
__global__ void assign(const float* points, const float* centres, int* labels, int n, int dims) {
  int i = thread_index(), label = 0;
  if (i >= n) return;
  float best = 1e30f;
  for (int c = 0; c < CLUSTERS; c++) {
    float distance = 0;
    for (int d = 0; d < dims; d++) {
      float diff = points[BY_FEATURE ? d * n + i : i * dims + d] - centres[c * dims + d];
      distance += diff * diff;
    }
    if (distance < best) best = distance, label = c;
  }
  labels[i] = label;
}
__global__ void assign_cached(const float* points, const float* centres, int* labels, int n) {
  __shared__ float s[CLUSTERS * DIMS];
  for (int j = threadIdx.x; j < CLUSTERS * DIMS; j += blockDim.x) s[j] = centres[j];
  __syncthreads();
  int i = thread_index(), label = 0;
  if (i >= n) return;
  float p[DIMS], best = 1e30f;
  for (int d = 0; d < DIMS; d++) p[d] = points[d * n + i];
  for (int c = 0; c < CLUSTERS; c++) {
    float distance = 0;
    for (int d = 0; d < DIMS; d++) distance += (p[d] - s[c * DIMS + d]) * (p[d] - s[c * DIMS + d]);
    if (distance < best) best = distance, label = c;
  }
  labels[i] = label;
}

template <int TEAM>
__device__ float team_sum(float v) {
  return TEAM == 1 ? v : TEAM == 32 ? warp_sum(v) : block_sum(v);
}
template <int TEAM>
__global__ void lnorm(const float* in, const float* gain, const float* bias, float* out, int cols) {
  int row = thread_index() / TEAM, first = threadIdx.x % TEAM;
  const float* x = in + row * cols;
  float sum = 0, squares = 0;
  for (int j = first; j < cols; j += TEAM) sum += x[j];
  float mean = team_sum<TEAM>(sum) / cols;
  for (int j = first; j < cols; j += TEAM) squares += (x[j] - mean) * (x[j] - mean);
  float scale = 1.0f / sqrtf(team_sum<TEAM>(squares) / cols + 1e-5f);
  for (int j = first; j < cols; j += TEAM)
    out[row * cols + j] = (x[j] - mean) * scale * gain[j] + bias[j];
}
__global__ void lnorm_once(const float4* in, const float4* gain, const float4* bias, float4* out) {
  int cols = 4 * blockDim.x;
  float4 v = in[thread_index()], g = gain[threadIdx.x], b = bias[threadIdx.x];
  float mean = block_sum(v.x + v.y + v.z + v.w) / cols;
  v = make_float4(v.x - mean, v.y - mean, v.z - mean, v.w - mean);
  float s = rsqrtf(block_sum(v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w) / cols + 1e-5f);
  out[thread_index()] = make_float4(v.x * s * g.x + b.x, v.y * s * g.y + b.y,
                                    v.z * s * g.z + b.z, v.w * s * g.w + b.w);
}

template <class Real, bool ROOT, bool SKIP>
__global__ void mandelbrot(int* out, int w, int h, int limit) {
  int px = thread_index(), py = blockIdx.y * blockDim.y + threadIdx.y, steps = 0;
  if (px >= w || py >= h) return;
  Real cx = Real(3) * px / w - 2, cy = Real(2.4) * py / h - Real(1.2), x = 0, y = 0;
  if (SKIP) {
    Real dx = cx - Real(0.25), q = dx * dx + cy * cy;
    if (4 * q * (q + dx) < cy * cy || (cx + 1) * (cx + 1) + cy * cy < Real(0.0625)) steps = limit;
  }
  while (steps < limit && (ROOT ? sqrt(x * x + y * y) < 2 : x * x + y * y < 4)) {
    Real next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    steps++;
  }
  out[py * w + px] = steps;
}

#define STEP(name, kernel, grid, block, ...) \
  measure(name, [&] { kernel<<<grid, block>>>(__VA_ARGS__); })

int main(int argc, char** argv) {
  start(argc, argv);
  float *a = random_floats(24 * M), *b = random_floats(M), *out = random_floats(8 * M);
  int* labels = filled<int>(2 * M, [](unsigned) { return 0; });
  const dim3 square(16, 16), wide(32, 8);

  ladder = "sgemm";
  STEP("naive", mm_naive, dim3(64, 64), square, a, b, out, K);
  STEP("shared tiles", mm_tiled, dim3(64, 64), square, a, b, out, K);
  STEP("8x1 per thread", (mm_registers<8, 1>), dim3(16, 16), 512, a, b, out, K);
  STEP("4x4 per thread", (mm_registers<4, 4>), dim3(16, 16), 256, a, b, out, K);
  STEP("8x4 per thread", (mm_registers<8, 4>), dim3(16, 16), 128, a, b, out, K);

  ladder = "sum";
  const int n = 12'000'000;
  STEP("naive tree", sum_modulo, (n + 255) / 256, 256, a, out, n);
  STEP("sequential addressing", sum_sequential<1>, (n + 255) / 256, 256, a, out, n);
  STEP("add on load", sum_sequential<2>, (n + 511) / 512, 256, a, out, n);
  STEP("eight per thread", sum_sequential<8>, (n + 2047) / 2048, 256, a, out, n);
  STEP("warp shuffles", sum_shuffle, 1024, 256, a, out, n);

  ladder = "histogram";
  int* values = filled<int>(4 * M, [](unsigned r) { return int(r >> 13); });
  unsigned* bins = filled<unsigned>(16 * BINS, [](unsigned) { return 0u; });
  STEP("global atomics", hist_global, 4 * M / 256, 256, values, bins, 4 * M, 1);
  STEP("16 global copies", hist_global, 4 * M / 256, 256, values, bins, 4 * M, 16);
  STEP("private bins", hist_private, 4 * M / 1024, 1024, values, bins, 4 * M);
  STEP("private bins coarsened", hist_private, 256, 512, values, bins, 4 * M);

  ladder = "blur";
  const int side = 2048;
  float* weights = filled<float>(SIDE * SIDE, [](unsigned) { return 1.0f / (SIDE * SIDE); });
  std::vector<float> box(SIDE * SIDE, 1.0f / (SIDE * SIDE));
  cudaMemcpyToSymbol(mask, box.data(), sizeof(mask));
  STEP("global weights", blur<false>, dim3(128, 128), square, a, weights, out, side, side);
  STEP("constant weights", blur<true>, dim3(128, 128), square, a, weights, out, side, side);
  STEP("shared tile", (blur_tiled<16, 1>), dim3(128, 128), square, a, out, side, side);
  STEP("four rows per thread", (blur_tiled<32, 4>), dim3(64, 64), wide, a, out, side, side);

  ladder = "wmma";
  const int m = 1536;
  auto random_half = [](unsigned r) { return __float2half(r / 16777216.0f - 0.5f); };
  half *ha = filled<half>(m * m, random_half), *hb = filled<half>(m * m, random_half);
  STEP("one tile per warp", tensor_direct<1>, dim3(m / 32, m / 32), 128, ha, hb, out, m);
  STEP("four tiles per warp", tensor_direct<2>, dim3(m / 64, m / 64), 128, ha, hb, out, m);
  STEP("shared tiles", tensor_shared<0>, dim3(m / 64, m / 64), 128, ha, hb, out, m);
  STEP("padded shared tiles", tensor_shared<8>, dim3(m / 64, m / 64), 128, ha, hb, out, m);

  ladder = "matvec";
  const int rows = 8192, cols = 3000;
  STEP("thread per row", mv_thread, rows / 128, 128, a, b, out, cols);
  STEP("warp per row", mv_warp, rows / 8, 256, a, b, out, cols);
  STEP("block per row float4", mv_block, rows, 128, (float4*)a, (float4*)b, out, cols / 4);

  ladder = "grey";
  const int w = 3840, h = 2160;
  byte *rgb = filled<byte>(3 * w * h, [](unsigned r) { return byte(r >> 16); }), *g = (byte*)out;
  STEP("swapped indices", (to_grey<double, true>), dim3(h / 16, w / 16), square, rgb, g, w, h);
  STEP("coalesced", (to_grey<double, false>), dim3(w / 16, h / 16), square, rgb, g, w, h);
  STEP("float weights", (to_grey<float, false>), dim3(w / 32, h / 8), wide, rgb, g, w, h);
  STEP("four pixels", to_grey_four, w * h / 1024, 256, (uchar4*)rgb, (uchar4*)g, w * h / 4);

  ladder = "kmeans";
  const int points = 300'000, blocks = (points + 255) / 256;
  STEP("naive", assign<false>, blocks, 256, a, b, labels, points, DIMS);
  STEP("feature major", assign<true>, blocks, 256, a, b, labels, points, DIMS);
  STEP("shared centres", assign_cached, blocks, 256, a, b, labels, points);

  ladder = "layernorm";
  const int tokens = 8192, width = 768;
  STEP("thread per row", lnorm<1>, tokens / 64, 64, a, b, b + K, out, width);
  STEP("block per row", lnorm<256>, tokens, 256, a, b, b + K, out, width);
  STEP("warp per row", lnorm<32>, tokens / 4, 128, a, b, b + K, out, width);
  STEP("one read float4", lnorm_once, tokens, width / 4, (float4*)a, (float4*)b, (float4*)(b + K),
       (float4*)out);

  ladder = "mandelbrot";
  const dim3 image(1280 / 16, 1024 / 16);
  STEP("double with sqrt", (mandelbrot<double, true, false>), image, square, labels, 1280, K, 256);
  STEP("double", (mandelbrot<double, false, false>), image, square, labels, 1280, K, 256);
  STEP("float", (mandelbrot<float, false, false>), image, square, labels, 1280, K, 256);
  STEP("skip the interior", (mandelbrot<float, false, true>), image, square, labels, 1280, K, 256);
}
