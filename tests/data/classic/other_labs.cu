// The steps by which nine labs are made faster.
#include <cuda_fp16.h>

#include "timing.cuh"

__constant__ float table[1024];

#define STEP(name, ...) measure(name, [&] { __VA_ARGS__; })

template <int kTile>
__global__ void product_in_tiles(int rows, int columns, int depth, const float* a, const float* b,
                                 float* c) {
  __shared__ float as[kTile * kTile], bs[kTile * kTile];
  const unsigned x = threadIdx.x % kTile, y = threadIdx.x / kTile;
  a += blockIdx.x * kTile * depth, b += blockIdx.y * kTile;
  float sum = 0;
  for (int done = 0; done < depth; done += kTile, a += kTile, b += kTile * columns) {
    as[y * kTile + x] = a[y * depth + x];
    bs[y * kTile + x] = b[y * columns + x];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += as[y * kTile + k] * bs[k * kTile + x];
    __syncthreads();
  }
  float& result = c[(blockIdx.x * kTile + y) * columns + blockIdx.y * kTile + x];
  result = sum + 0.5f * result;
}

__global__ void plain_product(int rows, int columns, int depth, const float* a, const float* b,
                              float* c) {
  const int row = blockIdx.x * 32 + threadIdx.x / 32, column = blockIdx.y * 32 + threadIdx.x % 32;
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[k * columns + column];
  c[row * columns + column] = sum + 0.5f * c[row * columns + column];
}

template <int kHigh, int kWide, int kDeep, int kRows, int kColumns>
__global__ void product_in_registers(int rows, int columns, int depth, const float* a,
                                     const float* b, float* c) {
  __shared__ float as[kDeep][kHigh + 1], bs[kDeep][kWide];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.x * kHigh, left = blockIdx.y * kWide;
  float sums[kRows][kColumns] = {};
  for (int done = 0; done < depth; done += kDeep) {
    for (int i = y * blockDim.x + x; i < kHigh * kDeep; i += blockDim.x * blockDim.y)
      as[i % kDeep][i / kDeep] =
          top + i / kDeep < rows ? a[(top + i / kDeep) * depth + done + i % kDeep] : 0;
    for (int i = y * blockDim.x + x; i < kWide * kDeep; i += blockDim.x * blockDim.y)
      bs[i / kWide][i % kWide] =
          left + i % kWide < columns ? b[(done + i / kWide) * columns + left + i % kWide] : 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDeep; ++k)
      for (int i = 0; i < kRows; ++i)
        for (int j = 0; j < kColumns; ++j)
          sums[i][j] += as[k][y * kRows + i] * bs[k][x * kColumns + j];
    __syncthreads();
  }
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < kColumns; ++j)
      c[(top + y * kRows + i) * columns + left + x * kColumns + j] = sums[i][j];
}

void products(float* in, float* out) {
  ladder = "product";
  constexpr int m = 1536, n = 1280, k = 384;
  const auto step = [&](const char* name, auto kernel, int high, int wide, dim3 block) {
    STEP(name, kernel<<<dim3(m / high, n / wide), block>>>(m, n, k, in, in + M, out));
  };
  step("plain", plain_product, 32, 32, 1024);
  step("tiles of 16", product_in_tiles<16>, 16, 16, 256);
  step("tiles of 32", product_in_tiles<32>, 32, 32, 1024);
  step("4 x 1", product_in_registers<32, 32, 32, 4, 1>, 32, 32, {32, 8});
  step("4 x 4", product_in_registers<64, 64, 16, 4, 4>, 64, 64, {16, 16});
  step("8 x 4", product_in_registers<128, 64, 16, 8, 4>, 128, 64, {16, 16});
}

template <int kWay>
__global__ void dot(const double* x, const double* y, double* total, int n) {
  __shared__ double sums[512];
  const int t = threadIdx.x;
  double own = 0;
  for (int i = thread_index(); i < n; i += thread_count()) own += x[i] * y[i];
  if (kWay == 3) {
    for (int step = 16; step > 0; step /= 2) own += __shfl_xor_sync(~0u, own, step);
    if (t % 32 == 0) atomicAdd(total, own);
    return;
  }
  sums[t] = own;
  for (int step = kWay == 2 ? 256 : 1; kWay > 0 && step > 0 && step < 512;
       step = kWay == 2 ? step / 2 : step * 2) {
    __syncthreads();
    if (kWay == 2 ? t < step : t % (2 * step) == 0) sums[t] += sums[t + step];
  }
  if (kWay == 0) __syncthreads();
  if (t != 0) return;
  for (int i = 1; kWay == 0 && i < 512; ++i) sums[0] += sums[i];
  total[blockIdx.x] = sums[0];
}

void dots(double* in, double* out) {
  ladder = "dot product";
  constexpr int n = 6 * M;
  STEP("one thread adds", dot<0><<<n / 512, 512>>>(in, in + n, out, n));
  STEP("divergent tree", dot<1><<<n / 512, 512>>>(in, in + n, out, n));
  STEP("tree", dot<2><<<n / 512, 512>>>(in, in + n, out, n));
  STEP("coarse tree", dot<2><<<528, 512>>>(in, in + n, out, n));
  STEP("shuffles", dot<3><<<528, 512>>>(in, in + n, out, n));
}

template <int kWay>
__global__ void count_values(const float* in, int* bins, int n) {
  __shared__ int own[100];
  if (kWay > 0 && threadIdx.x < 100) own[threadIdx.x] = 0;
  if (kWay > 0) __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count())
    atomicAdd((kWay > 0 ? own : bins) + min(int((in[i] - 0.5f) * 100), 99), 1);
  if (kWay > 0) __syncthreads();
  if (kWay > 0 && threadIdx.x < 100) atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

void histograms(float* in, int* out) {
  ladder = "histogram";
  constexpr int n = 3 * M;
  STEP("global", count_values<0><<<n / 512, 512>>>(in, out, n));
  STEP("private", count_values<1><<<n / 128, 128>>>(in, out, n));
  STEP("private to 1024", count_values<1><<<n / 1024, 1024>>>(in, out, n));
  STEP("coarse", count_values<1><<<264, 512>>>(in, out, n));
}

template <int kWay>
__global__ void gauss(const uchar4* in, uchar4* out, const float* filter, int width, int height) {
  __shared__ uchar4 tile[8 + 6][32 + 6];
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  const auto at = [&](int i, int j) {
    return in[min(max(i, 0), height - 1) * width + min(max(j, 0), width - 1)];
  };
  if (kWay == 2) {
    for (int i = threadIdx.y; i < 14; i += 8)
      for (int j = threadIdx.x; j < 38; j += 32)
        tile[i][j] = at(blockIdx.y * 8 + i - 3, blockIdx.x * 32 + j - 3);
    __syncthreads();
  }
  float3 sum{};
  for (int i = 0; i < 7; ++i) {
    for (int j = 0; j < 7; ++j) {
      const uchar4 pixel =
          kWay == 2 ? tile[threadIdx.y + i][threadIdx.x + j] : at(y + i - 3, x + j - 3);
      const float weight = (kWay == 0 ? filter : table)[i * 7 + j];
      sum.x += weight * pixel.x, sum.y += weight * pixel.y, sum.z += weight * pixel.z;
    }
  }
  out[y * width + x] = make_uchar4(sum.x, sum.y, sum.z, 255);
}

template <int kWay>
__global__ void convolve(const float* in, float* out, const float* filter, int taps, int n) {
  __shared__ float tile[512 + 32];
  const int i = thread_index();
  if (kWay == 2) {
    tile[threadIdx.x] = in[i];
    if (threadIdx.x < taps - 1) tile[512 + threadIdx.x] = i + 512 < n ? in[i + 512] : 0;
    __syncthreads();
  }
  float sum = 0;
  for (int j = 0; j < taps; ++j)
    sum += (kWay == 0 ? filter : table)[j] * (kWay == 2   ? tile[threadIdx.x + j]
                                              : i + j < n ? in[i + j]
                                                          : 0);
  out[i] = sum;
}

void filters(float* in, float* out) {
  ladder = "colour blur";
  const auto step = [&](const char* name, auto kernel) {
    STEP(name, kernel<<<dim3(60, 135), dim3(32, 8)>>>((uchar4*)in, (uchar4*)out, in, 1920, 1080));
  };
  step("global", gauss<0>);
  step("constant", gauss<1>);
  step("tiles", gauss<2>);
  ladder = "convolution";
  STEP("global", convolve<0><<<4096, 512>>>(in, out, in, 21, 2 * M));
  STEP("constant", convolve<1><<<4096, 512>>>(in, out, in, 21, 2 * M));
  STEP("tiles", convolve<2><<<4096, 512>>>(in, out, in, 21, 2 * M));
}

__global__ void scan_by_doubling(const int* in, int* out) {
  __shared__ int sums[512];
  const int t = threadIdx.x;
  sums[t] = in[thread_index()];
  for (int step = 1; step < 512; step *= 2) {
    __syncthreads();
    const int before = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += before;
  }
  out[thread_index()] = sums[t];
}

__global__ void scan_by_tree(const int* in, int* out) {
  __shared__ int sums[1024];
  const int t = threadIdx.x, first = blockIdx.x * 1024;
  sums[t] = in[first + t], sums[t + 512] = in[first + t + 512];
  for (int step = 1; step <= 512; step *= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i < 1024) sums[i] += sums[i - step];
  }
  for (int step = 256; step > 0; step /= 2) {
    __syncthreads();
    const int i = (t + 1) * 2 * step - 1;
    if (i + step < 1024) sums[i + step] += sums[i];
  }
  __syncthreads();
  out[first + t] = sums[t], out[first + t + 512] = sums[t + 512];
}

__device__ int scanned_in_warp(int value) {
  for (int step = 1; step < 32; step *= 2) {
    const int before = __shfl_up_sync(~0u, value, step);
    if (threadIdx.x % 32 >= step) value += before;
  }
  return value;
}

__global__ void scan_by_shuffles(const int* in, int* out) {
  __shared__ int totals[32];
  const int t = threadIdx.x, own = scanned_in_warp(in[thread_index()]);
  if (t % 32 == 31) totals[t / 32] = own;
  __syncthreads();
  if (t < 32) totals[t] = scanned_in_warp(t < 16 ? totals[t] : 0);
  __syncthreads();
  out[thread_index()] = own + (t >= 32 ? totals[t / 32 - 1] : 0);
}

void scans(int* in, int* out) {
  ladder = "prefix sum";
  STEP("doubling", scan_by_doubling<<<16384, 512>>>(in, out));
  STEP("tree", scan_by_tree<<<8192, 512>>>(in, out));
  STEP("shuffles", scan_by_shuffles<<<16384, 512>>>(in, out));
}

constexpr int kSide = 192, kPlane = kSide * kSide;

__global__ void plain_stencil(const float* in, float* out) {
  const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y,
            z = blockIdx.z * blockDim.z + threadIdx.z, i = z * kPlane + y * kSide + x;
  if (min(x, min(y, z)) > 0 && max(x, max(y, z)) < kSide - 1)
    out[i] = in[i - 1] + in[i + 1] + in[i - kSide] + in[i + kSide] + in[i - kPlane] +
             in[i + kPlane] - 6 * in[i];
}

__global__ void marching_stencil(const float* in, float* out) {
  __shared__ float plane[16][32];
  const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 30 + tx, y = blockIdx.y * 14 + ty;
  const bool is_inside = x < kSide && y < kSide;
  int i = (blockIdx.z * 19 + 1) * kPlane + y * kSide + x;
  float below = is_inside ? in[i - kPlane] : 0, here = is_inside ? in[i] : 0;
  for (int z = 0; z < 19; ++z, i += kPlane) {
    const float above = is_inside ? in[i + kPlane] : 0;
    plane[ty][tx] = here;
    __syncthreads();
    if (tx > 0 && tx < 31 && ty > 0 && ty < 15 && x < kSide - 1 && y < kSide - 1)
      out[i] = plane[ty][tx - 1] + plane[ty][tx + 1] + plane[ty - 1][tx] + plane[ty + 1][tx] +
               below + above - 6 * here;
    __syncthreads();
    below = here, here = above;
  }
}

void stencils(float* in, float* out) {
  ladder = "stencil";
  STEP("cubes", plain_stencil<<<dim3(24, 24, 24), dim3(8, 8, 8)>>>(in, out));
  STEP("rows", plain_stencil<<<dim3(6, 24, 192), dim3(32, 8)>>>(in, out));
  STEP("marching", marching_stencil<<<dim3(7, 14, 10), dim3(32, 16)>>>(in, out));
}

constexpr int kColumns = 1024;

// So many threads share a row.
template <int kThreads>
__global__ void softmax(const float* in, float* out) {
  __shared__ float parts[kThreads];
  const int t = threadIdx.x % kThreads, first = thread_index() / kThreads * kColumns;
  const auto combined = [&](float own, auto with) {
    for (int step = kThreads / 2; step > 0; step /= 2) {
      if (kThreads > 32) parts[t] = own, __syncthreads();
      own = with(own, kThreads > 32 ? parts[t ^ step] : __shfl_xor_sync(~0u, own, step));
      if (kThreads > 32) __syncthreads();
    }
    return own;
  };
  float most = -1e30f, sum = 0;
  for (int i = t; i < kColumns; i += kThreads) most = fmaxf(most, in[first + i]);
  most = combined(most, [](float a, float b) { return fmaxf(a, b); });
  for (int i = t; i < kColumns; i += kThreads) sum += expf(in[first + i] - most);
  sum = combined(sum, [](float a, float b) { return a + b; });
  for (int i = t; i < kColumns; i += kThreads) out[first + i] = expf(in[first + i] - most) / sum;
}

void softmaxes(float* in, float* out) {
  ladder = "softmax";
  STEP("a thread a row", softmax<1><<<32, 128>>>(in, out));
  STEP("a block a row", softmax<256><<<4096, 256>>>(in, out));
  STEP("a warp a row", softmax<32><<<1024, 128>>>(in, out));
}

// Each warp computes 32 x kWide results by mma.sync, from tiles in shared memory.
template <int kWide, int kPadding, bool kLoadsMatrices>
__global__ void tensor_product(const half* a, const half* b, float* c, int n, int depth) {
  __shared__ alignas(16) half as[128][64 + kPadding], bs[kWide][64 + kPadding];
  const int t = threadIdx.x, lane = t % 32, top = t / 32 * 32;
  float sums[2][kWide / 8][4] = {};
  const auto load = [&](unsigned* words, auto& tile, int row, int k) {
    for (int i = 0; !kLoadsMatrices && i < 4; ++i)
      words[i] = (unsigned&)tile[row + i % 2 * 8 + lane / 4][k + i / 2 * 8 + lane % 4 * 2];
    if (kLoadsMatrices)
      asm volatile(
          "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
          : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
          : "r"(unsigned(__cvta_generic_to_shared(&tile[row + lane % 16][k + lane / 16 * 8]))));
  };
  for (int done = 0; done < depth; done += 64) {
#pragma unroll
    for (int i = 0; i < 128; i += 16) {
      (int4&)as[i + t / 8][t % 8 * 8] =
          (const int4&)a[(blockIdx.y * 128 + i + t / 8) * depth + done + t % 8 * 8];
      if (i < kWide)
        (int4&)bs[i + t / 8][t % 8 * 8] =
            (const int4&)b[(blockIdx.x * kWide + i + t / 8) * depth + done + t % 8 * 8];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 64; k += 16) {
      unsigned left[2][4], right[4];
      for (int i = 0; i < 2; ++i) load(left[i], as, top + 16 * i, k);
#pragma unroll
      for (int j = 0; j < kWide / 8; ++j) {
        if (j % 2 == 0) load(right, bs, 8 * j, k);
        for (int i = 0; i < 2; ++i)
          asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, "
              "%7}, {%8, %9}, {%0, %1, %2, %3};"
              : "+f"(sums[i][j][0]), "+f"(sums[i][j][1]), "+f"(sums[i][j][2]), "+f"(sums[i][j][3])
              : "r"(left[i][0]), "r"(left[i][1]), "r"(left[i][2]), "r"(left[i][3]),
                "r"(right[j % 2]), "r"(right[j % 2 + 2]));
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < kWide / 2; ++i)
    (float2&)c[(blockIdx.y * 128 + top + i % 4 * 8 + lane / 4) * n + blockIdx.x * kWide +
               i / 4 * 8 + lane % 4 * 2] = {sums[i % 4 / 2][i / 4][i % 2 * 2],
                                            sums[i % 4 / 2][i / 4][i % 2 * 2 + 1]};
}

void tensor_products(float* out) {
  ladder = "tensor cores";
  constexpr int n = 1536, depth = 768;
  const half* in = filled<half>(4 * M, [](unsigned r) { return half(r % 7 - 3.0f); });
  const auto step = [&](const char* name, auto kernel, int wide) {
    STEP(name, kernel<<<dim3(n / wide, n / 128), 128>>>(in, in + 2 * M, out, n, depth));
  };
  step("narrow", tensor_product<16, 0, false>, 16);
  step("wide", tensor_product<64, 0, false>, 64);
  step("padded", tensor_product<64, 8, false>, 64);
  step("ldmatrix", tensor_product<64, 8, true>, 64);
}

int main(int argc, char** argv) {
  start(argc, argv);
  float *in = random_floats(24 * M), *out = random_floats(8 * M);
  cudaMemcpyToSymbol(table, in, sizeof table, 0, cudaMemcpyDeviceToDevice);
  products(in, out);
  dots((double*)in, (double*)out);
  histograms(in, (int*)out);
  filters(in, out);
  scans((int*)in, (int*)out);
  stencils(in, out);
  softmaxes(in, out);
  tensor_products(out);
}
