// The steps by which a product of halves is made faster on tensor cores. A block has 2 x 2 warps,
// and each warp computes kTiles x kTiles tiles.
#include <mma.h>

#include "timing.cuh"
using namespace nvcuda::wmma;

constexpr int n = 1024;

template <int kTiles>
struct Sums {
  fragment<accumulator, 16, 16, 16, float> tiles[kTiles][kTiles];
  const int row = threadIdx.x / 64 * 16 * kTiles, column = threadIdx.x / 32 % 2 * 16 * kTiles;

  __device__ Sums() {
    for (int i = 0; i < kTiles * kTiles; ++i) fill_fragment(tiles[i / kTiles][i % kTiles], 0);
  }
  __device__ void add(const half* a, int a_stride, const half* b, int b_stride) {
    fragment<matrix_a, 16, 16, 16, half, row_major> left[kTiles];
    fragment<matrix_b, 16, 16, 16, half, row_major> right[kTiles];
    for (int i = 0; i < kTiles; ++i) {
      load_matrix_sync(left[i], a + (row + 16 * i) * a_stride, a_stride);
      load_matrix_sync(right[i], b + column + 16 * i, b_stride);
    }
    for (int i = 0; i < kTiles; ++i)
      for (int j = 0; j < kTiles; ++j) mma_sync(tiles[i][j], left[i], right[j], tiles[i][j]);
  }
  __device__ void store(float* c) {
    c += (blockIdx.y * n + blockIdx.x) * 32 * kTiles;
    for (int i = 0; i < kTiles; ++i)
      for (int j = 0; j < kTiles; ++j)
        store_matrix_sync(c + (row + 16 * i) * n + column + 16 * j, tiles[i][j], n, mem_row_major);
  }
};

template <int kTiles>
__global__ void direct(const half* a, const half* b, float* c) {
  Sums<kTiles> sums;
  for (int k = 0; k < n; k += 16)
    sums.add(a + blockIdx.y * 32 * kTiles * n + k, n, b + k * n + blockIdx.x * 32 * kTiles, n);
  sums.store(c);
}

template <int kTiles, int kPadding>
__global__ void staged(const half* a, const half* b, float* c) {
  constexpr int kSide = 32 * kTiles;
  __shared__ alignas(32) half left[kSide][32 + kPadding], right[32][kSide + kPadding];
  const auto copy = [](half& to, const half& from) { (int4&)to = (const int4&)from; };
  Sums<kTiles> sums;
  for (int k = 0; k < n; k += 32) {
    for (int round = 0; round < kTiles; ++round) {
      const int i = 8 * (threadIdx.x + 128 * round);
      copy(left[i / 32][i % 32], a[(blockIdx.y * kSide + i / 32) * n + k + i % 32]);
      copy(right[i / kSide][i % kSide], b[(k + i / kSide) * n + blockIdx.x * kSide + i % kSide]);
    }
    __syncthreads();
    for (int l = 0; l < 32; l += 16) sums.add(&left[0][l], 32 + kPadding, right[l], kSide + kPadding);
    __syncthreads();
  }
  sums.store(c);
}

int main(int argc, char** argv) {
  start(argc, argv);
  const half* a = filled<half>(n * n, [](unsigned r) { return half(r % 5 - 2.0f); });
  float* c = random_floats(n * n);
  const auto step = [&](const char* name, auto kernel, int tiles) {
    measure(name, [&] { kernel<<<dim3(n / 32 / tiles, n / 32 / tiles), 128>>>(a, a, c); });
  };
  step("direct_1", direct<1>, 1);
  step("direct_2", direct<2>, 2);
  step("staged_2", staged<2, 0>, 2);
  step("padded_2", staged<2, 8>, 2);
  step("staged_4", staged<4, 0>, 4);
  step("padded_4", staged<4, 8>, 4);
}
