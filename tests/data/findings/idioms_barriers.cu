// Correct programs that synchronize with barriers, __syncwarp and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "cases.cuh"

namespace cg = cooperative_groups;

__global__ void reverse_some(int* data, int n) {
  __shared__ int s[128];
  int t = threadIdx.x;
  if (t >= n) return;
  s[t] = data[t];
  __syncthreads();
  data[t] = s[n - 1 - t];
}
CASE(return_before_barrier) {
  auto host = numbers(77);
  Buffer<int> data(host);
  reverse_some<<<1, 128>>>(data, 77);
  return matches(data.all(), [&](int i) { return host[76 - i]; });
}

__global__ void reverse_or_default(const int* in, int* out, int n) {
  __shared__ int s[128];
  int t = threadIdx.x;
  if (t >= n) {
    out[t] = -1;
    return;
  }
  s[t] = in[t];
  __syncthreads();
  out[t] = s[n - 1 - t];
}
CASE(default_then_return) {
  auto host = numbers(77);
  Buffer<int> in(host), out(128);
  reverse_or_default<<<1, 128>>>(in, out, 77);
  return matches(out.all(), [&](int i) { return i < 77 ? host[76 - i] : -1; });
}

__global__ void shrinking_sum(const int* in, int* out) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = in[t] + in[t + 128];
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    __syncthreads();
    if (t >= d) return;
    s[t] += s[t + d];
  }
  *out = s[0];
}
CASE(threads_leave_a_reduction) {
  auto host = numbers(256);
  Buffer<int> in(host), out(1);
  shrinking_sum<<<1, 128>>>(in, out);
  return out.front() == total(host);
}

__global__ void rotate_by_block(int* data) {
  __shared__ int s[64];
  int t = threadIdx.x, v = data[blockIdx.x * 64 + t];
  if (blockIdx.x % 2 == 1) {
    for (int k = 0; k < blockIdx.x; ++k) {
      s[t] = v;
      __syncthreads();
      v = s[(t + 1) % 64];
      __syncthreads();
    }
  }
  data[blockIdx.x * 64 + t] = v;
}
CASE(barrier_in_uniform_branch) {
  auto host = numbers(256);
  Buffer<int> data(host);
  rotate_by_block<<<4, 64>>>(data);
  return matches(data.all(), [&](int i) {
    int b = i / 64;
    return host[b * 64 + (i + b % 2 * b) % 64];
  });
}

__global__ void scan_two_buffers(int* data) {
  __shared__ int first[128], second[128];
  int *from = first, *to = second, t = threadIdx.x;
  from[t] = data[t];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    to[t] = t >= d ? from[t] + from[t - d] : from[t];
    __syncthreads();
    int* old = from;
    from = to;
    to = old;
  }
  data[t] = from[t];
}
CASE(double_buffering) {
  auto host = numbers(128);
  Buffer<int> data(host);
  scan_two_buffers<<<1, 128>>>(data);
  std::partial_sum(host.begin(), host.end(), host.begin());
  return data.all() == host;
}

__global__ void producer_consumer(const int* in, int* out, int rounds) {
  __shared__ int slot[32];
  int lane = threadIdx.x % 32;
  for (int r = 0; r < rounds; ++r) {
    if (threadIdx.x < 32) {
      slot[lane] = in[r * 32 + lane];
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[r * 32 + lane] = slot[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}
CASE(named_barriers) {
  auto host = numbers(128);
  Buffer<int> in(host), out(128);
  producer_consumer<<<1, 64>>>(in, out, 4);
  return matches(out.all(), [&](int i) { return host[i ^ 31]; });
}

__global__ void reverse_halves(int* data) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = data[t];
  asm volatile("bar.sync %0, 64;" ::"r"(1 + t / 64) : "memory");
  data[t] = s[t ^ 63];
}
CASE(named_barrier_for_each_half) {
  auto host = numbers(128);
  Buffer<int> data(host);
  reverse_halves<<<1, 128>>>(data);
  return matches(data.all(), [&](int i) { return host[i ^ 63]; });
}

__global__ void sort_until_calm(int* data) {
  __shared__ int s[128];
  int t = threadIdx.x, swaps;
  s[t] = data[t];
  s[t + 64] = data[t + 64];
  __syncthreads();
  do {
    swaps = 0;
    for (int phase = 0; phase < 2; ++phase) {
      int i = 2 * t + phase;
      bool wrong = i < 127 && s[i] > s[i + 1];
      if (wrong) {
        int v = s[i];
        s[i] = s[i + 1];
        s[i + 1] = v;
      }
      swaps += __syncthreads_count(wrong);
    }
  } while (swaps > 0);
  data[t] = s[t];
  data[t + 64] = s[t + 64];
}
CASE(syncthreads_count) {
  auto host = numbers(128);
  Buffer<int> data(host);
  sort_until_calm<<<1, 64>>>(data);
  std::sort(host.begin(), host.end());
  return data.all() == host;
}

__device__ __noinline__ int block_sum(int v) {
  __shared__ int parts[32];
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = v;
  __syncthreads();
  int sum = 0;
  for (int w = 0; w < blockDim.x / 32; ++w) sum += parts[w];
  __syncthreads();
  return sum;
}
__global__ void count_above_mean(const int* in, int* out) {
  int v = in[threadIdx.x];
  int mean = block_sum(v) / blockDim.x;
  int above = block_sum(v > mean);
  if (threadIdx.x == 0) *out = above;
}
CASE(barrier_in_function_called_twice) {
  auto host = numbers(96);
  Buffer<int> in(host), out(1);
  count_above_mean<<<1, 96>>>(in, out);
  int mean = total(host) / 96;
  return out.front() == std::count_if(host.begin(), host.end(), [&](int v) { return v > mean; });
}

__host__ __device__ int collatz(int v) {
  int steps = 0;
  for (; v > 1; ++steps) v = v % 2 ? 3 * v + 1 : v / 2;
  return steps;
}
__global__ void diverge_then_meet(int* data, int* scratch) {
  int t = threadIdx.x;
  scratch[t] = collatz(data[t]);
  __syncthreads();
  data[t] = scratch[blockDim.x - 1 - t];
}
CASE(global_scratch_after_divergent_loop) {
  auto host = numbers(100);
  Buffer<int> data(host), scratch(100);
  diverge_then_meet<<<1, 100>>>(data, scratch);
  return matches(data.all(), [&](int i) { return collatz(host[99 - i]); });
}

__global__ void warp_tail(const int* in, int* out) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  if (t < 32) {
    int v = s[t];
    for (int d = 32; d > 0; d /= 2) {
      v += s[t + d];
      __syncwarp();
      s[t] = v;
      __syncwarp();
    }
    if (t == 0) *out = v;
  }
}
CASE(syncwarp_reduction) {
  auto host = numbers(64);
  Buffer<int> in(host), out(1);
  warp_tail<<<1, 64>>>(in, out);
  return out.front() == total(host);
}

__global__ void reverse_first_lanes(int* data, int n) {
  __shared__ int s[32];
  int t = threadIdx.x;
  unsigned mask = __ballot_sync(~0u, t < n);
  if (t < n) {
    s[t] = data[t];
    __syncwarp(mask);
    data[t] = s[n - 1 - t];
  } else {
    data[t] = 0;
  }
}
CASE(syncwarp_partial_mask) {
  auto host = numbers(32);
  Buffer<int> data(host);
  reverse_first_lanes<<<1, 32>>>(data, 21);
  return matches(data.all(), [&](int i) { return i < 21 ? host[20 - i] : 0; });
}

__global__ void meet_from_two_branches(int* data) {
  __shared__ int s[32];
  int t = threadIdx.x;
  if (t % 2 == 0) {
    s[t] = data[t];
    __syncwarp();
    data[t] = s[t + 1];
  } else {
    s[t] = -data[t];
    __syncwarp();
    atomicAdd(&data[t], s[t - 1]);
  }
}
CASE(syncwarp_in_both_branches) {
  auto host = numbers(32);
  Buffer<int> data(host);
  meet_from_two_branches<<<1, 32>>>(data);
  return matches(data.all(), [&](int i) { return i % 2 ? host[i] + host[i - 1] : -host[i + 1]; });
}

__global__ void tiles_of_eight(int* data) {
  __shared__ int s[64];
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int t = threadIdx.x;
  if (tile.meta_group_rank() % 2 == 1) return;
  s[t] = data[t];
  tile.sync();
  data[t] = s[t ^ 7] + cg::reduce(tile, s[t], cg::plus<int>());
}
CASE(group_tiles) {
  auto host = numbers(64);
  Buffer<int> data(host);
  tiles_of_eight<<<1, 64>>>(data);
  return matches(data.all(), [&](int i) {
    auto tile = host.begin() + i / 8 * 8;
    return i / 8 % 2 ? host[i] : std::accumulate(tile, tile + 8, host[i ^ 7]);
  });
}

__global__ void keep_odd(const int* in, int* out, int* count) {
  int v = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (v % 2) {
    auto group = cg::coalesced_threads();
    int base = 0;
    if (group.thread_rank() == 0) base = atomicAdd(count, group.size());
    out[group.shfl(base, 0) + group.thread_rank()] = v;
  }
}
CASE(coalesced_group) {
  auto host = numbers(256);
  Buffer<int> in(host), out(256), count(1, 0);
  keep_odd<<<2, 128>>>(in, out, count);
  int expected = 0;
  for (int v : host) expected += v % 2 * v;
  return total(out.first(count.front())) == expected;
}

__global__ void rotate_grid(int* data) {
  auto grid = cg::this_grid();
  int i = grid.thread_rank();
  for (int round = 0; round < 3; ++round) {
    int v = data[(i + 70) % grid.size()];
    grid.sync();
    data[i] = v;
    grid.sync();
  }
}
CASE(grid_sync) {
  auto host = numbers(256);
  Buffer<int> data(host);
  int* pointer = data;
  void* arguments[] = {&pointer};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate_grid), 4, 64, arguments);
  return matches(data.all(), [&](int i) { return host[(i + 210) % 256]; });
}
