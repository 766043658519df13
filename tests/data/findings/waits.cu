// Asynchronous copies, scopes, flags and locks: faulty and correct.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "cases.cuh"
namespace cg = cooperative_groups;

constexpr int kThreads = 64, kTiles = 6;

// Each kernel adds up its tiles, with each thread reading what another has copied.
static bool sums_tiles(void (*kernel)(const int*, int*)) {
  auto host = numbers(kTiles * kThreads);
  Buffer<int> in(host), out(kThreads);
  kernel<<<1, kThreads>>>(in, out);
  return total(out.all()) == total(host);
}

enum Way { kRight, kNoWait, kNoCommit, kLateWait, kLaxWait };

template <Way kWay>
__global__ void two_stages(const int* in, int* out) {
  __shared__ int tiles[2][kThreads];
  int t = threadIdx.x, sum = 0;
  for (int k = -1; k < kTiles; ++k) {
    if (k + 1 < kTiles)
      __pipeline_memcpy_async(&tiles[(k + 1) % 2][t], &in[(k + 1) * kThreads + t], 4);  // BUG copy_not_awaited copy_not_committed wait_after_the_barrier wait_one_too_lax
    if (kWay != kNoCommit) __pipeline_commit();
    if (k < 0) continue;
    if (kWay != kNoWait && kWay != kLateWait) __pipeline_wait_prior(kWay == kLaxWait ? 2 : 1);
    __syncthreads();
    if (kWay == kLateWait) __pipeline_wait_prior(1);
    sum += tiles[k % 2][kThreads - 1 - t];  // BUG copy_not_awaited copy_not_committed wait_after_the_barrier wait_one_too_lax
    __syncthreads();
  }
  out[t] = sum;
}
CASE(two_stages_of_copies) { return sums_tiles(two_stages<kRight>); }
CASE(copy_not_awaited) { return sums_tiles(two_stages<kNoWait>); }
CASE(copy_not_committed) { return sums_tiles(two_stages<kNoCommit>); }
CASE(wait_after_the_barrier) { return sums_tiles(two_stages<kLateWait>); }
CASE(wait_one_too_lax) { return sums_tiles(two_stages<kLaxWait>); }

__global__ void own_copies(const int* in, int* out) {
  __shared__ int tiles[3][kThreads];
  auto pipe = cuda::make_pipeline();
  int t = threadIdx.x, sum = 0;
  for (int k = 0, ahead = 0; k < kTiles; ++k) {
    for (; ahead < kTiles && ahead < k + 3; ++ahead) {
      pipe.producer_acquire();
      cuda::memcpy_async(&tiles[ahead % 3][t], &in[ahead * kThreads + t], sizeof(int), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    __syncwarp();
    sum += tiles[k % 3][t ^ 1];
    __syncwarp();
    pipe.consumer_release();
  }
  out[t] = sum;
}
CASE(pipeline_of_each_thread) { return sums_tiles(own_copies); }

template <Way kWay>
__global__ void shared_pipeline(const int* in, int* out) {
  __shared__ alignas(16) int tiles[2][kThreads];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int k = 0, ahead = 0; k < kTiles; ++k) {
    for (; ahead < kTiles && ahead < k + 2; ++ahead) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, tiles[ahead % 2], in + ahead * kThreads, sizeof tiles[0], pipe);  // BUG stage_read_before_its_wait
      pipe.producer_commit();
    }
    if (kWay == kRight) pipe.consumer_wait();
    if (kWay == kLateWait) block.sync();
    sum += tiles[k % 2][kThreads - 1 - threadIdx.x];  // BUG stage_read_before_its_wait
    if (kWay == kLateWait) pipe.consumer_wait();
    pipe.consumer_release();
  }
  out[threadIdx.x] = sum;
}
CASE(pipeline_of_the_block) { return sums_tiles(shared_pipeline<kRight>); }
CASE(stage_read_before_its_wait) { return sums_tiles(shared_pipeline<kLateWait>); }

template <Way kWay>
__global__ void with_barrier(const int* in, int* out) {
  __shared__ alignas(16) int tile[kThreads];
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&gate, kThreads);
  block.sync();
  int sum = 0;
  for (int k = 0; k < kTiles; ++k) {
    cuda::memcpy_async(block, tile, in + k * kThreads, cuda::aligned_size_t<16>(sizeof tile), gate);  // BUG wrong_barrier_for_the_copy
    kWay == kRight ? gate.arrive_and_wait() : block.sync();
    sum += tile[kThreads - 1 - threadIdx.x];  // BUG wrong_barrier_for_the_copy
    block.sync();
  }
  out[threadIdx.x] = sum;
}
CASE(copy_at_a_barrier) { return sums_tiles(with_barrier<kRight>); }
CASE(wrong_barrier_for_the_copy) { return sums_tiles(with_barrier<kNoWait>); }

template <Way kWay>
__global__ void group_copies(const int* in, int* out) {
  __shared__ alignas(16) int tiles[2][kThreads];
  auto block = cg::this_thread_block();
  int sum = 0;
  for (int k = -1; k < kTiles; ++k) {
    if (k + 1 < kTiles) cg::memcpy_async(block, tiles[(k + 1) % 2], in + (k + 1) * kThreads, sizeof tiles[0]);  // BUG last_stage_not_awaited
    if (k < 0) continue;
    k + 1 < kTiles || kWay == kLaxWait ? cg::wait_prior<1>(block) : cg::wait(block);
    sum += tiles[k % 2][kThreads - 1 - threadIdx.x];  // BUG last_stage_not_awaited
    block.sync();
  }
  out[threadIdx.x] = sum;
}
CASE(group_waits_for_each_stage) { return sums_tiles(group_copies<kRight>); }
CASE(last_stage_not_awaited) { return sums_tiles(group_copies<kLaxWait>); }

__global__ void count_in_blocks(int* counts, int step) {
  atomicAdd_block(&counts[blockIdx.x * step], 1);  // BUG block_atomic_between_blocks
}
CASE(block_atomic_between_blocks) {
  Buffer<int> counts(1, 0);
  count_in_blocks<<<64, 64>>>(counts, 0);
  return counts.front() == 4096;
}
CASE(block_atomic_within_each_block) {
  Buffer<int> counts(64, 0);
  count_in_blocks<<<64, 64>>>(counts, 1);
  return total(counts.all()) == 4096;
}

__global__ void zero_and_add(int* sum) {
  if (blockIdx.x + threadIdx.x == 0) *sum = 0;  // BUG sum_zeroed_in_the_kernel
  __syncthreads();
  atomicAdd(sum, 1);  // BUG sum_zeroed_in_the_kernel
}
CASE(sum_zeroed_in_the_kernel) {
  Buffer<int> sum(1, 5);
  zero_and_add<<<64, 64>>>(sum);
  return sum.front() == 4096;
}

template <bool kFences>
__global__ void relay(volatile int* sums, volatile int* turn) {
  __shared__ int seen;
  int b = blockIdx.x;
  do {
    __syncthreads();
    if (threadIdx.x == 0) seen = *turn;
    __syncthreads();
  } while (seen != b);
  if (threadIdx.x != 0) return;
  sums[b + 1] = sums[b] + b;  // BUG volatile_data_without_a_fence
  if (kFences) __threadfence();
  *turn = b + 1;
}
CASE(volatile_data_without_a_fence) {
  Buffer<int> sums(9, 0), turn(1, 0);
  relay<false><<<8, 64>>>(sums, turn);
  return sums.all()[8] == 28;
}
CASE(volatile_data_behind_a_fence) {
  Buffer<int> sums(9, 0), turn(1, 0);
  relay<true><<<8, 64>>>(sums, turn);
  return sums.all()[8] == 28;
}

__global__ void locked_sum(int* locks, volatile int* sum, int lock_count, bool is_narrow) {
  int* lock = &locks[blockIdx.x % lock_count];
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  is_narrow ? __threadfence_block() : __threadfence();
  *sum = *sum + 1;  // BUG two_locks_for_one_sum lock_taken_for_the_block_only
  __threadfence();
  *static_cast<volatile int*>(lock) = 0;
}
static bool sums_under_locks(int lock_count, bool is_narrow) {
  Buffer<int> locks(2, 0), sum(1, 0);
  locked_sum<<<16, 8>>>(locks, sum, lock_count, is_narrow);
  return sum.front() == 128;
}
CASE(lock_released_by_a_store) { return sums_under_locks(1, false); }
CASE(two_locks_for_one_sum) { return sums_under_locks(2, false); }
CASE(lock_taken_for_the_block_only) { return sums_under_locks(1, true); }
