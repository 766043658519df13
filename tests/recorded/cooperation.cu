#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cstdint>
#include <cstdio>
#include <vector>

// Threads that work together: shuffles, votes, barriers, atomics, locks and calls.
namespace cg = cooperative_groups;

constexpr int kBlocks = 3;
constexpr int kThreads = 96;
constexpr unsigned kAll = 0xFFFFFFFF;

#define KERNEL(name) __global__ void name(long long* out)
#define MINE out[blockIdx.x * blockDim.x + threadIdx.x]

KERNEL(shuffles) {
  const int x = threadIdx.x * threadIdx.x + 1;
  long long sum = __shfl_sync(kAll, x, threadIdx.x * 5, 16);
  sum = sum * 31 + __shfl_up_sync(kAll, x, 3, 8);
  sum = sum * 31 + __shfl_down_sync(kAll, x, 7);
  sum = sum * 31 + __shfl_xor_sync(kAll, x, 21, 16);
  MINE = sum + static_cast<long long>(__shfl_down_sync(kAll, x * 0.5, 1));
}

KERNEL(votes) {
  const unsigned thirds = __ballot_sync(kAll, threadIdx.x % 3 == 0);
  long long sum = thirds;
  if (threadIdx.x % 3 == 0)
    sum += __all_sync(thirds, threadIdx.x < 70) + 2 * __any_sync(thirds, threadIdx.x == 33);
  int same = 0;
  sum = sum * 31 + __match_any_sync(kAll, threadIdx.x / 5);
  sum = sum * 31 + __match_all_sync(kAll, threadIdx.x / 40, &same) + same;
  sum = sum * 31 + __reduce_add_sync(kAll, threadIdx.x) +
        __reduce_min_sync(kAll, 40 - int(threadIdx.x));
  MINE = sum * 31 + __reduce_xor_sync(kAll, threadIdx.x * 77);
}

KERNEL(barriers) {
  extern __shared__ int dynamic[];
  __shared__ short fixed[kThreads];
  dynamic[threadIdx.x] = threadIdx.x * 3;
  fixed[threadIdx.x] = -short(threadIdx.x);
  const int count = __syncthreads_count(threadIdx.x % 7 == 0);
  const int both = __syncthreads_and(threadIdx.x < 95) + 2 * __syncthreads_or(threadIdx.x == 64);
  if (threadIdx.x >= 80) return;
  __syncthreads();
  MINE = dynamic[kThreads - 1 - threadIdx.x] * 1000 + fixed[(threadIdx.x + 40) % kThreads] +
         count * 7 + both;
}

KERNEL(atomics) {
  __shared__ int local;
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) local = 0;
  __syncthreads();
  atomicAdd(&local, id);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(reinterpret_cast<unsigned long long*>(out), local);
  atomicMin(&out[1], 100LL - id);
  atomicMax(reinterpret_cast<int*>(&out[2]), id * 7 % 101);
  atomicOr(reinterpret_cast<unsigned*>(&out[3]), 1U << id % 29);
  atomicXor(reinterpret_cast<unsigned*>(&out[4]), id * id);
  atomicInc(reinterpret_cast<unsigned*>(&out[5]), 100);
  atomicDec(reinterpret_cast<unsigned*>(&out[6]), 100);
  atomicAdd(reinterpret_cast<float*>(&out[7]), 0.25F);
  atomicAdd(reinterpret_cast<double*>(&out[8]), id * 0.5);
  atomicSub(reinterpret_cast<int*>(&out[9]), 3);
}

KERNEL(lock_within_a_warp) {
  int* lock = reinterpret_cast<int*>(out);
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *static_cast<volatile long long*>(&out[1]) += threadIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}

struct Pair {
  char tag;
  double weight;
};

__device__ __noinline__ Pair descend(Pair pair, const int* above, int depth) {
  int here[3] = {depth, *above, depth * 2};
  if (depth == 0) return pair;
  const Pair below = descend({char(pair.tag + 1), pair.weight * 2}, &here[depth % 3], depth - 1);
  return {below.tag, below.weight + here[(depth + 1) % 3]};
}

__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }
__device__ int (*choices[2])(int) = {twice, square};
__constant__ int primes[4] = {2, 3, 5, 7};

KERNEL(calls) {
  const Pair pair = descend({'a', 1}, &primes[threadIdx.x % 4], threadIdx.x % 5);
  MINE =
      pair.tag + static_cast<long long>(pair.weight) * 1000 + choices[threadIdx.x % 2](threadIdx.x);
}

KERNEL(groups) {
  const auto block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  const int sum = cg::reduce(tile, int(cg::this_grid().thread_rank()), cg::plus<int>());
  block.sync();
  MINE = sum * 100 + tile.shfl(int(threadIdx.x), 3) + tile.meta_group_rank();
}

KERNEL(whole_grid) {
  const auto grid = cg::this_grid();
  MINE = grid.thread_rank() * 3;
  grid.sync();
  const long long opposite = out[grid.size() - 1 - grid.thread_rank()];
  grid.sync();
  MINE = opposite;
}

KERNEL(printing) {
  if (blockIdx.x == 1 && threadIdx.x == 5) {
    printf("%d|%5.2f|%s|%llu|%c|%#x|%-4hd|%e|100%%\n", -7, 2.5F, "text", 1ULL << 40, 'q', 255,
           short(-2), 1e-9);
  }
}

static void run(const char* name, void (*kernel)(long long*), bool cooperative = false) {
  std::vector<long long> results(kBlocks * kThreads);
  const size_t bytes = results.size() * sizeof(long long);
  long long* out = nullptr;
  cudaMalloc(&out, bytes);
  cudaMemset(out, 0, bytes);
  void* arguments[] = {&out};
  if (cooperative) {
    cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel), kBlocks, kThreads, arguments);
  } else {
    kernel<<<kBlocks, kThreads, kThreads * sizeof(int)>>>(out);
  }
  const cudaError_t error = cudaMemcpy(results.data(), out, bytes, cudaMemcpyDeviceToHost);
  uint64_t digest = 0;
  for (const long long result : results)
    digest = (digest ^ digest >> 29 ^ result) * 0x9E3779B97F4A7C15 + 1;
  std::printf("%s: error %d, second %lld, digest %016lx\n", name, error, results[1], digest);
  cudaFree(out);
}

int main() {
  run("shuffles", shuffles);
  run("votes", votes);
  run("barriers", barriers);
  run("atomics", atomics);
  run("lock_within_a_warp", lock_within_a_warp);
  run("calls", calls);
  run("groups", groups);
  run("whole_grid", whole_grid, true);
  run("printing", printing);
}
