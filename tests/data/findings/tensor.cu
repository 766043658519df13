// Matrix products on tensor cores: faulty and correct.
#include <mma.h>

#include "cases.cuh"
using namespace nvcuda::wmma;

constexpr int kSide = 32, kTile = 16;

enum Way { kRight, kNoBarrier, kOddPadding, kNoFill, kOneTileTooFar, kHalfStaged };

// Each warp squares one tile of the matrix, from a copy in shared memory.
template <Way kWay>
__global__ void square(const half* in, float* out) {
  constexpr int kStride = kSide + (kWay == kOddPadding ? 2 : 8);
  __shared__ alignas(32) half staged[kSide][kStride];
  for (int i = threadIdx.x; i < kSide * kSide / (kWay == kHalfStaged ? 2 : 1); i += blockDim.x)
    staged[i / kSide][i % kSide] = in[i];  // BUG tile_read_before_the_barrier
  if (kWay != kNoBarrier) __syncthreads();
  const int row = threadIdx.x / 64 * kTile, column = threadIdx.x / 32 % 2 * kTile;
  fragment<matrix_a, kTile, kTile, kTile, half, row_major> a;
  fragment<matrix_b, kTile, kTile, kTile, half, row_major> b;
  fragment<accumulator, kTile, kTile, kTile, float> sum;
  if (kWay != kNoFill) fill_fragment(sum, 0);
  for (int k = 0; k < kSide; k += kTile) {
    load_matrix_sync(a, &staged[row][k], kStride);  // BUG tile_read_before_the_barrier rows_padded_by_two half_of_a_warp half_of_the_tile_staged
    load_matrix_sync(b, &staged[k][column], kStride);  // BUG tile_read_before_the_barrier half_of_the_tile_staged
    mma_sync(sum, a, b, sum);  // BUG sum_never_filled
  }
  out += (row + (kWay == kOneTileTooFar ? kTile : 0)) * kSide + column;
  store_matrix_sync(out, sum, kSide, mem_row_major);  // BUG stored_one_tile_too_far
}

static bool squares(void (*kernel)(const half*, float*), int threads = 128) {
  const auto values = numbers<float>(kSide * kSide, 8);
  Buffer<half> in(std::vector<half>(values.begin(), values.end()));
  Buffer<float> out(values.size(), 0);
  kernel<<<1, threads>>>(in, out);
  return matches(out.all(), [&](size_t i) {
    float sum = 0;
    for (int k = 0; k < kSide; ++k) sum += values[i / kSide * kSide + k] * values[k * kSide + i % kSide];
    return sum;
  });
}
CASE(staged_and_padded) { return squares(square<kRight>); }
CASE(tile_read_before_the_barrier) { return squares(square<kNoBarrier>); }
CASE(rows_padded_by_two) { return squares(square<kOddPadding>); }
CASE(sum_never_filled) { return squares(square<kNoFill>); }
CASE(stored_one_tile_too_far) { return squares(square<kOneTileTooFar>); }
CASE(half_of_the_tile_staged) { return squares(square<kHalfStaged>); }
CASE(half_of_a_warp) { return squares(square<kRight>, 16); }
