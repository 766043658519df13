// The steps by which a product of halves is made faster on tensor cores.
#include <cuda.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdint>

#include "timing.cuh"
using namespace nvcuda::wmma;

// A block has 2 x 2 warps, and each warp computes kTiles x kTiles tiles.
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
  __device__ void store(float* c, int n) {
    c += (blockIdx.y * n + blockIdx.x) * 32 * kTiles;
    for (int i = 0; i < kTiles; ++i)
      for (int j = 0; j < kTiles; ++j)
        store_matrix_sync(c + (row + 16 * i) * n + column + 16 * j, tiles[i][j], n, mem_row_major);
  }
};

template <int kTiles>
__global__ void direct(const half* a, const half* b, float* c, int n, int depth) {
  Sums<kTiles> sums;
  for (int k = 0; k < depth; k += 16)
    sums.add(a + blockIdx.y * 32 * kTiles * depth + k, depth, b + k * n + blockIdx.x * 32 * kTiles,
             n);
  sums.store(c, n);
}

// With two stages, the next tiles are copied while the last ones are multiplied.
template <int kTiles, int kPadding, int kStages>
__global__ void staged(const half* a, const half* b, float* c, int n, int depth) {
  constexpr int kSide = 32 * kTiles;
  __shared__ alignas(32) half left[kStages][kSide][32 + kPadding],
      right[kStages][32][kSide + kPadding];
  const auto copy = [](half& to, const half& from) {
    if (kStages > 1) return __pipeline_memcpy_async(&to, &from, 16);
    (int4&)to = (const int4&)from;
  };
  const auto fetch = [&](int k) {
    for (int round = 0; round < kTiles; ++round) {
      const int i = 8 * (threadIdx.x + 128 * round), stage = k / 32 % kStages;
      copy(left[stage][i / 32][i % 32], a[(blockIdx.y * kSide + i / 32) * depth + k + i % 32]);
      copy(right[stage][i / kSide][i % kSide],
           b[(k + i / kSide) * n + blockIdx.x * kSide + i % kSide]);
    }
    if (kStages > 1) __pipeline_commit();
  };
  Sums<kTiles> sums;
  if (kStages > 1) fetch(0);
  for (int k = 0; k < depth; k += 32) {
    kStages > 1 ? __pipeline_wait_prior(0) : fetch(k);
    __syncthreads();
    if (kStages > 1 && k + 32 < depth) fetch(k + 32);
    for (int l = 0; l < 32; l += 16)
      sums.add(&left[k / 32 % kStages][0][l], 32 + kPadding, right[k / 32 % kStages][l],
               kSide + kPadding);
    if (kStages == 1) __syncthreads();
  }
  sums.store(c, n);
}

__device__ unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }

#define EIGHT(i)                                                                              \
  "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]), \
      "+f"(d[i + 6]), "+f"(d[i + 7])

// Each warpgroup computes 64 x 64 results, from tiles that the copy engine fetches.
template <int kGroups, int kStages>
__global__ void warpgroups(const __grid_constant__ CUtensorMap a,
                           const __grid_constant__ CUtensorMap b, float* c, int n, int depth) {
  extern __shared__ __align__(1024) char space[];
  const auto tiles = (half(*)[kGroups + 1][64 * 64]) space;
  uint64_t* barriers = (uint64_t*)tiles[kStages];
  const auto fetch = [&](int step) {
    if (threadIdx.x != 0 || 64 * step >= depth) return;
    const unsigned barrier = at(barriers + step % kStages);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                 "r"(8192 * (kGroups + 1)));
    for (int i = 0; i <= kGroups; ++i)
      asm volatile(
          "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, "
          "{%2, %3}], [%4];" ::"r"(at(tiles[step % kStages][i])),
          "l"(i < kGroups ? &a : &b), "r"(64 * step),
          "r"(64 * (i < kGroups ? blockIdx.y * kGroups + i : blockIdx.x)), "r"(barrier)
          : "memory");
  };
  if (threadIdx.x < kStages)
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(at(barriers + threadIdx.x)));
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  for (int step = 0; step < kStages; ++step) fetch(step);
  float d[32] = {};
  for (int step = 0; 64 * step < depth; ++step) {
    for (unsigned done = 0; !done;)
      asm volatile(
          "{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, "
          "p;}"
          : "=r"(done)
          : "r"(at(barriers + step % kStages)), "r"(step / kStages % 2)
          : "memory");
    const auto place = [&](int i, int k) {
      return 1ull << 62 | 64ull << 32 | at(tiles[step % kStages][i] + k) / 16;
    };
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    for (int k = 0; k < 64; k += 16)
      asm volatile(
          "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7, %8, "
          "%9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, "
          "%26, %27, %28, %29, %30, %31}, %32, %33, 1, 1, 1, 0, 0;"
          : EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)
          : "l"(place(threadIdx.x / 128, k)), "l"(place(kGroups, k)));
    asm volatile("wgmma.commit_group.sync.aligned;");
    asm volatile("wgmma.wait_group.sync.aligned 0;"
                 : EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)::"memory");
    __syncthreads();
    fetch(step + kStages);
  }
  c += (blockIdx.y * 64 * kGroups + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4) * n +
       blockIdx.x * 64 + threadIdx.x % 4 * 2;
  for (int i = 0; i < 16; ++i) (float2&)c[i % 2 * 8 * n + i / 2 * 8] = {d[2 * i], d[2 * i + 1]};
}

int main(int argc, char** argv) {
  start(argc, argv);
  half* a = filled<half>(2 * M, [](unsigned r) { return half(r % 5 - 2.0f); });
  float* c = random_floats(4 * M);
  for (const int n : {1024, 2048}) {
    const int depth = M / n;
    ladder = "tensor " + std::to_string(n);
    const auto step = [&](const char* name, auto kernel, int tiles) {
      measure(name, [&] {
        kernel<<<dim3(n / 32 / tiles, n / 32 / tiles), 128>>>(a, a + M, c, n, depth);
      });
    };
    step("direct 1", direct<1>, 1);
    step("direct 2", direct<2>, 2);
    step("direct 4", direct<4>, 4);
    step("staged 1", staged<1, 0, 1>, 1);
    step("staged 2", staged<2, 0, 1>, 2);
    step("padded 2", staged<2, 8, 1>, 2);
    step("staged 4", staged<4, 0, 1>, 4);
    step("padded 4", staged<4, 8, 1>, 4);
    step("pipelined 2", staged<2, 8, 2>, 2);
    step("pipelined 4", staged<4, 8, 2>, 4);
    CUtensorMap maps[2];
    const cuuint64_t sizes[] = {cuuint64_t(depth), cuuint64_t(n)}, stride = 2 * depth;
    const cuuint32_t box[] = {64, 64}, steps[] = {1, 1};
    for (int i = 0; i < 2; ++i)
      cuTensorMapEncodeTiled(maps + i, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, a + i * M, sizes,
                             &stride, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                             CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    const auto hopper = [&](const char* name, auto kernel, int groups, int stages) {
      const int bytes = 8192 * (groups + 1) * stages + 64;
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
      measure(name, [&] {
        kernel<<<dim3(n / 64, n / 64 / groups), 128 * groups, bytes>>>(maps[0], maps[1], c, n,
                                                                       depth);
      });
    };
    hopper("warpgroup", warpgroups<1, 1>, 1, 1);
    hopper("two warpgroups", warpgroups<2, 1>, 2, 1);
    hopper("three stages", warpgroups<2, 3>, 2, 3);
  }
}
