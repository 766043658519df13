#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "threads.cuh"

// Warp operations with partial masks and widths, and cooperative groups.
namespace cg = cooperative_groups;

// clang-format off
#define SHUFFLES(x, width) \
  VALUE(__shfl_sync(kAll, x, lane * 7 - 9, width)) VALUE(__shfl_up_sync(kAll, x, 3, width)) \
  VALUE(__shfl_down_sync(kAll, x, lane % 5, width)) VALUE(__shfl_xor_sync(kAll, x, 13, width))
#define AMONG(mask, ...) VALUE_IF((mask) >> lane & 1, __VA_ARGS__)
#define VOTES(mask) \
  AMONG(mask, __ballot_sync(mask, n % 3 == 0)) AMONG(mask, __all_sync(mask, threadIdx.x < 70)) \
  AMONG(mask, __any_sync(mask, threadIdx.x == 37)) AMONG(mask, __uni_sync(mask, threadIdx.x < 50)) \
  AMONG(mask, __match_any_sync(mask, n % 5)) AMONG(mask, __match_any_sync(mask, wide >> 40)) \
  AMONG(mask, __match_any_sync(mask, float(n % 3))) AMONG(mask, __match_all_sync(mask, threadIdx.x / 50, &same)) \
  AMONG(mask, same) AMONG(mask, __match_all_sync(mask, double(threadIdx.x / 70), &same)) \
  AMONG(mask, __reduce_add_sync(mask, n)) AMONG(mask, __reduce_min_sync(mask, n)) AMONG(mask, __reduce_max_sync(mask, n)) \
  AMONG(mask, __reduce_min_sync(mask, unsigned(n))) AMONG(mask, __reduce_max_sync(mask, unsigned(n))) \
  AMONG(mask, __reduce_and_sync(mask, n | 0x155)) AMONG(mask, __reduce_or_sync(mask, n & 0xF0F0)) \
  AMONG(mask, __reduce_xor_sync(mask, n)) AMONG(mask, __shfl_sync(mask, wide, __ffs(mask) - 1))
#define SPECIAL(name) { unsigned value; asm("mov.u32 %0, %%" name ";" : "=r"(value)); out.report(name, value); }

__device__ int scattered() { return (blockIdx.x * kThreads + threadIdx.x) * 7919 % 1009 - 500; }

__global__ void warps(Reporter out) {
  const int lane = threadIdx.x % 32;
  const int n = scattered();
  const long long wide = n * 0x123456789LL;
  SHUFFLES(n, 1) SHUFFLES(n, 2) SHUFFLES(n, 4) SHUFFLES(n, 8) SHUFFLES(n, 16) SHUFFLES(n, 32)
  SHUFFLES(wide, 8) SHUFFLES(n * 0.5F, 16) SHUFFLES(n * 0.25, 32)
  int same = 0;
  const unsigned own_half = lane < 16 ? 0xFFFF : 0xFFFF0000;
  const unsigned own_class = __match_any_sync(kAll, n & 3);
  VOTES(kAll) VOTES(0xA5A5F00FU) VOTES(0x100U) VOTES(own_half) VOTES(own_class)
  AMONG(0xFF00, __shfl_xor_sync(0xFF00, n, 5)) AMONG(0xFFFF, __shfl_down_sync(0xFFFF, n, 2, 16))
  // Partners need not be at the same instruction.
  VALUE(lane % 2 ? __shfl_xor_sync(kAll, n, 1) : __shfl_xor_sync(kAll, -n, 1))
  VALUE(lane % 3 ? __ballot_sync(kAll, n > 0) : ~__ballot_sync(kAll, n % 2))
  SPECIAL("laneid") SPECIAL("lanemask_eq") SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_gt")
  SPECIAL("lanemask_ge") SPECIAL("nwarpid") SPECIAL("dynamic_smem_size") SPECIAL("clusterid.x") SPECIAL("nclusterid.x")
  SPECIAL("cluster_ctaid.x") SPECIAL("cluster_nctaid.y") SPECIAL("cluster_ctarank") SPECIAL("cluster_nctarank")
}

#define SUMS(g) \
  VALUE(g.thread_rank()) VALUE(g.size()) VALUE(cg::reduce(g, n, cg::plus<int>())) VALUE(cg::reduce(g, n * 0.5, cg::less<double>())) \
  VALUE(cg::reduce(g, n, cg::bit_xor<int>())) VALUE(cg::inclusive_scan(g, n)) VALUE(cg::exclusive_scan(g, n * 0.5F)) \
  VALUE(cg::inclusive_scan(g, n, cg::greater<int>())) VALUE(g.shfl(n, 0)) VALUE(g.any(n > 450)) VALUE(g.all(n > -450))
#define WITHIN_WARP(g) \
  SUMS(g) VALUE(g.ballot(n > 0)) VALUE(g.shfl_up(n, 1)) VALUE(g.shfl_down(n, 2)) VALUE(g.match_any(n & 1)) \
  VALUE(g.meta_group_rank()) VALUE(g.meta_group_size())

__global__ void groups(Reporter out) {
  const int n = scattered();
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const auto four = cg::tiled_partition<4>(warp);
  const auto labeled = cg::labeled_partition(warp, n & 3);
  const auto binary = cg::binary_partition(warp, n > 100);
  const auto coalesced_tile = cg::tiled_partition(binary, 4);
  WITHIN_WARP(warp) WITHIN_WARP(four) WITHIN_WARP(labeled) WITHIN_WARP(binary) WITHIN_WARP(coalesced_tile)
  VALUE(four.shfl_xor(n, 3)) VALUE(cg::tiled_partition(block, 8).thread_rank()) VALUE(block.group_index().x)
  VALUE(cg::this_grid().thread_rank()) VALUE(cg::this_grid().num_blocks())

  // Which threads coalesce is open, but each of them is counted once.
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  block.sync();
  if (n % 3 == 0) {
    const auto active = cg::coalesced_threads();
    const int sum = cg::reduce(active, n, cg::plus<int>());
    if (active.thread_rank() == 0) atomicAdd(&count, sum + active.size());
  }
  block.sync();
  VALUE(count)
}

__device__ int across_warps[4][256];

__global__ void wide_tiles() {
  const int n = threadIdx.x * 7919 % 1009;
  const auto block = cg::this_thread_block();
  const auto pair = cg::tiled_partition<64>(block);
  const auto half = cg::tiled_partition<128>(block);
  across_warps[0][threadIdx.x] = cg::reduce(pair, n, cg::plus<int>());
  across_warps[1][threadIdx.x] = cg::inclusive_scan(half, n);
  across_warps[2][threadIdx.x] = pair.shfl(n, 40) + half.any(n == 856);
  half.sync();
  across_warps[3][threadIdx.x] = across_warps[1][threadIdx.x ^ 100];
}

__global__ void results_of_wide_tiles(Reporter out) {
  const int i = 64 + blockIdx.x * kThreads + threadIdx.x;
  VALUE(across_warps[0][i]) VALUE(across_warps[1][i]) VALUE(across_warps[2][i]) VALUE(across_warps[3][i])
}

__global__ void named_barriers(Reporter out) {
  __shared__ int passed[32];
  const int n = scattered();
  const int warp = threadIdx.x / 32;
  int received = 0;
  if (warp == 0) {
    passed[threadIdx.x] = n;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (warp == 2) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    received = passed[95 - threadIdx.x];
  }
  VALUE(received) VALUE(__syncthreads_count(n > 0)) VALUE(__syncthreads_and(n > -501)) VALUE(__syncthreads_or(n > 505))
}
// clang-format on

int main(int argc, char**) {
  run(argc > 1, warps);
  run(argc > 1, groups);
  wide_tiles<<<1, 256>>>();
  run(argc > 1, results_of_wide_tiles);
  run(argc > 1, named_barriers);
}
