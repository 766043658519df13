// Textbook kernels as students write them. A timing model is judged on these, never fitted to them.
#include "timing.cuh"

// Copies

__device__ void copy(const float* in, float* out, int n, int stride, int offset) {
  int i = thread_index();
  if (i < n) out[i * stride + offset] = in[i * stride + offset];
}
__global__ void copy_small(const float* in, float* out, int n) { copy(in, out, n, 1, 0); }
__global__ void copy_large(const float* in, float* out, int n) { copy(in, out, n, 1, 0); }
__global__ void copy_stride2(const float* in, float* out, int n) { copy(in, out, n, 2, 0); }
__global__ void copy_stride8(const float* in, float* out, int n) { copy(in, out, n, 8, 0); }
__global__ void copy_stride32(const float* in, float* out, int n) { copy(in, out, n, 32, 0); }
__global__ void copy_offset(const float* in, float* out, int n) { copy(in, out, n, 1, 3); }

__global__ void copy_float4(const float4* in, float4* out, int n) {
  int i = thread_index();
  if (i < n) out[i] = in[i];
}

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = thread_index();
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void saxpy_grid_stride(float a, const float* x, float* y, int n) {
  for (int i = thread_index(); i < n; i += thread_count()) y[i] = a * x[i] + y[i];
}

// Transposes

__device__ void transpose_directly(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}
__global__ void transpose_naive_32x8(const float* in, float* out, int n) {
  transpose_directly(in, out, n);
}
__global__ void transpose_naive_16x16(const float* in, float* out, int n) {
  transpose_directly(in, out, n);
}

template <int Padding>
__device__ void transpose_by_tile(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + Padding];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}
__global__ void transpose_tiled(const float* in, float* out, int n) {
  transpose_by_tile<0>(in, out, n);
}
__global__ void transpose_padded(const float* in, float* out, int n) {
  transpose_by_tile<1>(in, out, n);
}
__global__ void transpose_padded_large(const float* in, float* out, int n) {
  transpose_by_tile<1>(in, out, n);
}

// Reductions

__global__ void reduce_atomic(const float* in, float* out, int n) {
  int i = thread_index();
  if (i < n) atomicAdd(out, in[i]);
}

__global__ void reduce_interleaved(const float* in, float* out) {
  __shared__ float s[256];
  unsigned t = threadIdx.x;
  s[t] = in[thread_index()];
  __syncthreads();
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void reduce_strided_index(const float* in, float* out) {
  __shared__ float s[256];
  unsigned t = threadIdx.x;
  s[t] = in[thread_index()];
  __syncthreads();
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    unsigned i = 2 * d * t;
    if (i < blockDim.x) s[i] += s[i + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

__device__ void sum_sequentially(float value, float* out) {
  __shared__ float s[256];
  unsigned t = threadIdx.x;
  s[t] = value;
  __syncthreads();
  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
__global__ void reduce_sequential(const float* in, float* out) {
  sum_sequentially(in[thread_index()], out);
}

__global__ void reduce_grid_stride(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = thread_index(); i < n; i += thread_count()) sum += in[i];
  sum_sequentially(sum, out);
}

__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  return v;
}
__global__ void reduce_shuffle(const float* in, float* out) {
  __shared__ float parts[8];
  float v = warp_sum(in[thread_index()]);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  v = warp_sum(threadIdx.x < 8 ? parts[threadIdx.x] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

// Matrix products

template <bool RowsAlongX>
__device__ void multiply_directly(const float* a, const float* b, float* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int row = RowsAlongX ? x : y, column = RowsAlongX ? y : x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

template <int Tile>
__device__ void multiply_by_tile(const float* a, const float* b, float* c, int n) {
  __shared__ float ta[Tile][Tile], tb[Tile][Tile];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * Tile + y, column = blockIdx.x * Tile + x;
  float sum = 0;
  for (int m = 0; m < n; m += Tile) {
    ta[y][x] = a[row * n + m + x];
    tb[y][x] = b[(m + y) * n + column];
    __syncthreads();
    for (int k = 0; k < Tile; ++k) sum += ta[y][k] * tb[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// Each of 16 x 16 threads keeps R x R results in registers.
template <int R>
__device__ void multiply_in_registers(const float* a, const float* b, float* c, int n) {
  __shared__ float ta[16 * R][16], tb[16][16 * R];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 * R + y,
      column = blockIdx.x * 16 * R + x;
  float sums[R][R] = {};
  for (int m = 0; m < n; m += 16) {
    for (int i = 0; i < R; ++i) {
      ta[y + 16 * i][x] = a[(row + 16 * i) * n + m + x];
      tb[y][x + 16 * i] = b[(m + y) * n + column + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < R; ++i)
        for (int j = 0; j < R; ++j) sums[i][j] += ta[y + 16 * i][k] * tb[k][x + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < R; ++i)
    for (int j = 0; j < R; ++j) c[(row + 16 * i) * n + column + 16 * j] = sums[i][j];
}

#define PRODUCT(name, method) \
  __global__ void name(const float* a, const float* b, float* c, int n) { method(a, b, c, n); }
PRODUCT(matmul_naive_256, multiply_directly<false>)
PRODUCT(matmul_naive_384, multiply_directly<false>)
PRODUCT(matmul_uncoalesced_256, multiply_directly<true>)
PRODUCT(matmul_tiled16_384, multiply_by_tile<16>)
PRODUCT(matmul_tiled32_512, multiply_by_tile<32>)
PRODUCT(matmul_registers2_384, multiply_in_registers<2>)
PRODUCT(matmul_registers4_640, multiply_in_registers<4>)

// FMA chains

template <class T, int Chains>
__device__ void fma_chains(const float* in, float* out, int steps) {
  T v[Chains], a = in[0] * 0.5f, b = in[1], sum = 0;
  for (int c = 0; c < Chains; ++c) v[c] = in[thread_index()] + c;
#pragma unroll 32
  for (int k = 0; k < steps; ++k)
    for (int c = 0; c < Chains; ++c) v[c] = v[c] * a + b;
  for (int c = 0; c < Chains; ++c) sum += v[c];
  out[thread_index()] = sum;
}
#define CHAINS(name, T, count)                                   \
  __global__ void name(const float* in, float* out, int steps) { \
    fma_chains<T, count>(in, out, steps);                        \
  }
CHAINS(fma_float_1_low, float, 1)
CHAINS(fma_float_4_low, float, 4)
CHAINS(fma_float_1_full, float, 1)
CHAINS(fma_float_4_full, float, 4)
CHAINS(fma_double_1_low, double, 1)
CHAINS(fma_double_4_full, double, 4)

// Stencils, histograms, a scan, matrix-vector products and n bodies

__global__ void stencil_1d_shared(const float* in, float* out) {
  __shared__ float s[256 + 6];
  int t = threadIdx.x, i = thread_index();
  s[t] = in[i];
  if (t < 6) s[t + 256] = in[i + 256];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 7; ++k) sum += s[t + k];
  out[i] = sum;
}

__global__ void stencil_2d(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
  int i = y * n + x;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void blur_5x5(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 2 || y < 2 || x >= n - 2 || y >= n - 2) return;
  float sum = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx) sum += in[(y + dy) * n + x + dx];
  out[y * n + x] = sum * 0.04f;
}

__global__ void histogram_global(const unsigned char* in, unsigned* bins, int n) {
  int i = thread_index();
  if (i < n) atomicAdd(&bins[in[i]], 1);
}

__global__ void histogram_shared(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned mine[256];
  mine[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&mine[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

__global__ void scan_blocks(const float* in, float* out) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[thread_index()];
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    float before = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += before;
  }
  out[thread_index()] = s[t];
}

__global__ void matvec_thread_per_row(const float* a, const float* x, float* y, int n) {
  int row = thread_index();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
  y[row] = sum;
}

__global__ void matvec_warp_per_row(const float* a, const float* x, float* y, int n) {
  int row = thread_index() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n; k += 32) sum += a[row * n + k] * x[k];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

__global__ void nbody(const float4* bodies, float4* pulls, int n) {
  __shared__ float4 tile[128];
  float4 me = bodies[thread_index()], pull = {};
  for (int base = 0; base < n; base += 128) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 128; ++k) {
      float dx = tile[k].x - me.x, dy = tile[k].y - me.y, dz = tile[k].z - me.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f);
      float force = tile[k].w * inverse * inverse * inverse;
      pull.x += dx * force;
      pull.y += dy * force;
      pull.z += dz * force;
    }
    __syncthreads();
  }
  pulls[thread_index()] = pull;
}

int main(int argc, char** argv) {
  start(argc, argv);
  float* in = random_floats(32 * M);
  float* out = random_floats(32 * M);
  float* second = in + 16 * M;
  auto* in4 = reinterpret_cast<float4*>(in);
  auto* out4 = reinterpret_cast<float4*>(out);
  auto* bytes = filled<unsigned char>(8 * M, [](unsigned r) { return r >> 16; });
  auto* bins = filled<unsigned>(256, [](unsigned) { return 0; });
  const dim3 square(16, 16), wide(32, 8);

  TIME(copy_small, 2 * M / 256, 256, in, out, 2 * M);
  TIME(copy_large, 16 * M / 256, 256, in, out, 16 * M);
  TIME(copy_stride2, 8 * M / 256, 256, in, out, 8 * M);
  TIME(copy_stride8, 2 * M / 256, 256, in, out, 2 * M);
  TIME(copy_stride32, M / 256, 256, in, out, M);
  TIME(copy_offset, 12 * M / 256, 256, in, out, 12 * M);
  TIME(copy_float4, 8 * M / 256, 256, in4, out4, 8 * M);
  TIME(saxpy, 12 * M / 256, 256, 0.01f, in, out, 12 * M);
  TIME(saxpy_grid_stride, 1024, 256, 0.01f, in, out, 16 * M);

  TIME(transpose_naive_32x8, dim3(64, 256), wide, in, out, 2048);
  TIME(transpose_naive_16x16, dim3(192, 192), square, in, out, 3072);
  TIME(transpose_tiled, dim3(64, 64), wide, in, out, 2048);
  TIME(transpose_padded, dim3(64, 64), wide, in, out, 2048);
  TIME(transpose_padded_large, dim3(128, 128), wide, in, out, 4096);

  TIME(reduce_atomic, 256, 256, in, out, 64 * K);
  TIME(reduce_interleaved, M / 256, 256, in, out);
  TIME(reduce_strided_index, M / 256, 256, in, out);
  TIME(reduce_sequential, 2 * M / 256, 256, in, out);
  TIME(reduce_shuffle, 4 * M / 256, 256, in, out);
  TIME(reduce_grid_stride, 1024, 256, in, out, 32 * M);

  TIME(matmul_naive_256, dim3(16, 16), square, in, second, out, 256);
  TIME(matmul_naive_384, dim3(24, 24), square, in, second, out, 384);
  TIME(matmul_uncoalesced_256, dim3(8, 32), wide, in, second, out, 256);
  TIME(matmul_tiled16_384, dim3(24, 24), square, in, second, out, 384);
  TIME(matmul_tiled32_512, dim3(16, 16), dim3(32, 32), in, second, out, 512);
  TIME(matmul_registers2_384, dim3(12, 12), square, in, second, out, 384);
  TIME(matmul_registers4_640, dim3(10, 10), square, in, second, out, 640);

  TIME(fma_float_1_low, 132, 32, in, out, 16 * K);
  TIME(fma_float_4_low, 132, 32, in, out, 8 * K);
  TIME(fma_float_1_full, 1056, 256, in, out, 1024);
  TIME(fma_float_4_full, 1056, 256, in, out, 256);
  TIME(fma_double_1_low, 132, 32, in, out, 8 * K);
  TIME(fma_double_4_full, 1056, 256, in, out, 192);

  TIME(stencil_1d_shared, 4 * M / 256, 256, in, out);
  TIME(stencil_2d, dim3(128, 128), square, in, out, 2048);
  TIME(blur_5x5, dim3(48, 192), wide, in, out, 1536);
  TIME(histogram_global, 2 * K, 256, bytes, bins, 512 * K);
  TIME(histogram_shared, 512, 256, bytes, bins, 8 * M);
  TIME(scan_blocks, M / 256, 256, in, out);
  TIME(matvec_thread_per_row, 16, 128, in, second, out, 2048);
  TIME(matvec_warp_per_row, 512, 256, in, second, out, 4096);
  TIME(nbody, 24, 128, in4, out4, 3072);

  cudaFree(in);
  cudaFree(out);
  cudaFree(bytes);
  cudaFree(bins);
}
