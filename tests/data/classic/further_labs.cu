// The steps by which eight labs are made faster.
#include <mma.h>

#include "timing.cuh"

__constant__ float constants[4096];

#define STEP(name, ...) measure(name, [&] { __VA_ARGS__; })

constexpr int kOrder = 896;

__global__ void by_rows(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, column = thread_index();
  if (row < n && column < n) {
    float value = 0;
    for (int k = 0; k < n; k++) value += a[row * n + k] * b[k * n + column];
    c[row * n + column] = value;
  }
}

// A block of 16 x 16 threads computes a tile that is kEach times as long on both sides.
template <int kEach>
__global__ void by_tiles(const float* a, const float* b, float* c, int n) {
  __shared__ float of_a[16 * kEach][16], of_b[16][16 * kEach];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 16 * kEach,
            left = blockIdx.x * 16 * kEach;
  float values[kEach][kEach] = {};
  for (int phase = 0; phase < n / 16; phase++) {
    for (int i = 0; i < kEach; i++) {
      of_a[y + 16 * i][x] = a[(top + y + 16 * i) * n + phase * 16 + x];
      of_b[y][x + 16 * i] = b[(phase * 16 + y) * n + left + x + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < kEach; i++)
        for (int j = 0; j < kEach; j++) values[i][j] += of_a[y + 16 * i][k] * of_b[k][x + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < kEach; i++)
    for (int j = 0; j < kEach; j++) c[(top + y + 16 * i) * n + left + x + 16 * j] = values[i][j];
}

void products(float* in, float* out) {
  ladder = "product";
  const auto step = [&](const char* name, auto kernel, int side) {
    STEP(name,
         kernel<<<dim3(kOrder / side, kOrder / side), dim3(16, 16)>>>(in, in + M, out, kOrder));
  };
  step("naive", by_rows, 16);
  step("tiles", by_tiles<1>, 16);
  step("2 x 2", by_tiles<2>, 32);
  step("4 x 4", by_tiles<4>, 64);
  step("8 x 8", by_tiles<8>, 128);
}

template <int kWay>
__global__ void largest(const int* in, int* result, int n) {
  __shared__ int best[128];
  const int t = threadIdx.x;
  int own = 0;
  for (int i = thread_index(); i < n; i += thread_count()) own = max(own, in[i]);
  if (kWay == 0) return (void)atomicMax(result, own);
  best[t] = own;
  __syncthreads();
  if (kWay == 1 && t == 0)
    for (int i = 1; i < blockDim.x; i++) best[0] = max(best[0], best[i]);
  for (int gap = blockDim.x / 2; kWay == 2 && gap > 0; gap >>= 1) {
    if (t < gap) best[t] = max(best[t], best[t + gap]);
    __syncthreads();
  }
  if (t == 0) atomicMax(result, best[0]);
}

void maxima(int* in, int* out) {
  ladder = "maximum";
  constexpr int n = 10 * M;
  STEP("atomics", largest<0><<<n / 128, 128>>>(in, out, n));
  STEP("one thread", largest<1><<<n / 128, 128>>>(in, out, n));
  STEP("tree", largest<2><<<n / 128, 128>>>(in, out, n));
  STEP("8 a thread", largest<2><<<n / 1024, 128>>>(in, out, n));
  STEP("64 a thread", largest<2><<<n / 8192, 128>>>(in, out, n));
}

template <bool kIsPrivate>
__global__ void count_letters(const char* text, unsigned* counts, int n) {
  __shared__ unsigned own[128];
  for (int i = threadIdx.x; kIsPrivate && i < 128; i += blockDim.x) own[i] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count())
    if (text[i] >= 'a' && text[i] <= 'z') atomicAdd(&(kIsPrivate ? own : counts)[text[i]], 1);
  __syncthreads();
  for (int i = threadIdx.x; kIsPrivate && i < 128; i += blockDim.x) atomicAdd(&counts[i], own[i]);
}

void histograms(unsigned* out) {
  ladder = "letters";
  constexpr int n = 8 * M;
  const char* text =
      filled<char>(n, [](unsigned r) { return "eeeeettttaaaoooiinnsshrdlu      "[r >> 19]; });
  STEP("global", count_letters<false><<<n / 256, 256>>>(text, out, n));
  STEP("private", count_letters<true><<<n / 256, 256>>>(text, out, n));
  STEP("coarse", count_letters<true><<<1024, 256>>>(text, out, n));
}

constexpr int kWidth = 3000, kHeight = 2000;

template <bool kIsConstant>
__global__ void smooth(const float* in, float* out, const float* __restrict__ mask) {
  const int column = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
  float value = 0;
  for (int i = 0; i < 7; i++) {
    for (int j = 0; j < 7; j++) {
      const int y = row + i - 3, x = column + j - 3;
      if (y >= 0 && y < kHeight && x >= 0 && x < kWidth)
        value += in[y * kWidth + x] * (kIsConstant ? constants : mask)[i * 7 + j];
    }
  }
  if (column < kWidth && row < kHeight) out[row * kWidth + column] = value;
}

template <int kBlock>
__global__ void smooth_tiles(const float* in, float* out, const float*) {
  __shared__ float tile[kBlock][kBlock];
  const int column = blockIdx.x * (kBlock - 6) + threadIdx.x,
            row = blockIdx.y * (kBlock - 6) + threadIdx.y;
  const bool is_inside = row >= 3 && row - 3 < kHeight && column >= 3 && column - 3 < kWidth;
  tile[threadIdx.y][threadIdx.x] = is_inside ? in[(row - 3) * kWidth + column - 3] : 0;
  __syncthreads();
  if (threadIdx.x >= kBlock - 6 || threadIdx.y >= kBlock - 6 || row >= kHeight || column >= kWidth)
    return;
  float value = 0;
  for (int i = 0; i < 7; i++)
    for (int j = 0; j < 7; j++)
      value += tile[threadIdx.y + i][threadIdx.x + j] * constants[i * 7 + j];
  out[row * kWidth + column] = value;
}

void blurs(float* in, float* out) {
  ladder = "blur";
  const auto step = [&](const char* name, auto kernel, int block, int tile) {
    STEP(name,
         kernel<<<dim3((kWidth - 1) / tile + 1, (kHeight - 1) / tile + 1), dim3(block, block)>>>(
             in, out, in));
  };
  step("global", smooth<false>, 16, 16);
  step("constant", smooth<true>, 16, 16);
  step("tiles of 16", smooth_tiles<16>, 16, 10);
  step("tiles of 32", smooth_tiles<32>, 32, 26);
}

// Each row has 32 entries. With kLanes above 1, that many threads share a row.
template <int kLanes, bool kByColumns>
__global__ void sparse_product(const int* columns, const float* values, const float* x, float* y,
                               int rows, int each) {
  const int row = thread_index() / kLanes;
  float sum = 0;
  for (int k = threadIdx.x % kLanes; k < each; k += kLanes) {
    const int i = kByColumns ? k * rows + row : row * each + k;
    sum += values[i] * x[columns[i]];
  }
  for (int gap = kLanes / 2; gap > 0; gap /= 2) sum += __shfl_down_sync(~0u, sum, gap);
  if (threadIdx.x % kLanes == 0) y[row] = sum;
}

void sparse_products(float* in, float* out) {
  ladder = "sparse";
  constexpr int rows = 256 * K;
  const int* columns = filled<int>(32 * rows, [](unsigned r) { return r >> 6; });
  STEP("a thread a row",
       sparse_product<1, false><<<rows / 256, 256>>>(columns, in, in + 8 * M, out, rows, 32));
  STEP("a warp a row",
       sparse_product<32, false><<<rows / 8, 256>>>(columns, in, in + 8 * M, out, rows, 32));
  STEP("by columns",
       sparse_product<1, true><<<rows / 256, 256>>>(columns, in, in + 8 * M, out, rows, 32));
}

template <bool kByFeatures, bool kIsConstant>
__global__ void nearest_centre(const float* points, const float* centres, int* nearest, int n,
                               int count) {
  float own[8], least = 1e30f;
  for (int d = 0; d < 8; d++)
    own[d] = points[kByFeatures ? d * n + thread_index() : thread_index() * 8 + d];
  int best = 0;
  for (int c = 0; c < count; c++) {
    float distance = 0;
    for (int d = 0; d < 8; d++) {
      const float gap = own[d] - (kIsConstant ? constants : centres)[c * 8 + d];
      distance += gap * gap;
    }
    if (distance < least) least = distance, best = c;
  }
  nearest[thread_index()] = best;
}

void clusterings(float* in, int* out) {
  ladder = "k-means";
  STEP("by points", nearest_centre<false, false><<<M / 256, 256>>>(in, in, out, M, 16));
  STEP("by features", nearest_centre<true, false><<<M / 256, 256>>>(in, in, out, M, 16));
  STEP("constant", nearest_centre<true, true><<<M / 256, 256>>>(in, in, out, M, 16));
}

template <int kPadding>
__global__ void transpose(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32][32 + (kPadding > 0)];
  const int x = threadIdx.x, top = blockIdx.y * 32, left = blockIdx.x * 32;
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    (kPadding < 0 ? out[(left + x) * rows + top + y] : tile[y][x]) =
        in[(top + y) * columns + left + x];
  if (kPadding < 0) return;
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y) out[(left + y) * rows + top + x] = tile[x][y];
}

void transposes(float* in, float* out) {
  ladder = "transpose";
  const auto step = [&](const char* name, auto kernel, int rows) {
    STEP(name, kernel<<<dim3(128, 96), dim3(32, rows)>>>(in, out, 3072, 4096));
  };
  step("naive", transpose<-1>, 32);
  step("tiles", transpose<0>, 32);
  step("padded", transpose<1>, 32);
  step("four rows", transpose<1>, 8);
}

// Each of 4 warps computes 16 rows and kTiles x 16 columns, by tf32.
template <int kTiles, bool kIsStaged>
__global__ void by_tensor_cores(const float* a, const float* b, float* c, int n) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) float of_a[64][36], of_b[16 * kTiles][36];
  const int t = threadIdx.x, row = t / 32 * 16;
  a += blockIdx.y * 64 * n, b += blockIdx.x * 16 * kTiles * n;
  fragment<accumulator, 16, 16, 8, float> sums[kTiles];
  for (auto& sum : sums) fill_fragment(sum, 0);
  for (int start = 0; start < n; start += 32) {
    for (int i = 0; kIsStaged && i < 64; i += 16) {
      (float4&)of_a[i + t / 8][t % 8 * 4] = (const float4&)a[(i + t / 8) * n + start + t % 8 * 4];
      if (i < 16 * kTiles)
        (float4&)of_b[i + t / 8][t % 8 * 4] = (const float4&)b[(i + t / 8) * n + start + t % 8 * 4];
    }
    if (kIsStaged) __syncthreads();
    for (int k = 0; k < 32; k += 8) {
      fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> left;
      fragment<matrix_b, 16, 16, 8, precision::tf32, col_major> right;
      load_matrix_sync(left, kIsStaged ? &of_a[row][k] : a + row * n + start + k,
                       kIsStaged ? 36 : n);
      for (int j = 0; j < kTiles; j++) {
        load_matrix_sync(right, kIsStaged ? &of_b[16 * j][k] : b + 16 * j * n + start + k,
                         kIsStaged ? 36 : n);
        mma_sync(sums[j], left, right, sums[j]);
      }
    }
    if (kIsStaged) __syncthreads();
  }
  for (int j = 0; j < kTiles; j++)
    store_matrix_sync(c + (blockIdx.y * 64 + row) * n + (blockIdx.x * kTiles + j) * 16, sums[j], n,
                      mem_row_major);
}

void tensor_products(float* in, float* out) {
  ladder = "tf32";
  const auto step = [&](const char* name, auto kernel, int tiles) {
    STEP(name, kernel<<<dim3(80 / tiles, 20), 128>>>(in, in + 2 * M, out, 1280));
  };
  step("one tile", by_tensor_cores<1, false>, 1);
  step("four tiles", by_tensor_cores<4, false>, 4);
  step("staged", by_tensor_cores<4, true>, 4);
}

int main(int argc, char** argv) {
  start(argc, argv);
  float *in = random_floats(12 * M), *out = random_floats(12 * M);
  cudaMemcpyToSymbol(constants, in, sizeof constants, 0, cudaMemcpyDeviceToDevice);
  products(in, out);
  maxima((int*)in, (int*)out);
  histograms((unsigned*)out);
  blurs(in, out);
  sparse_products(in, out);
  clusterings(in, (int*)out);
  transposes(in, out);
  tensor_products(in, out);
}
