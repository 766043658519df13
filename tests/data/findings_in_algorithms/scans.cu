// Scans, compaction and reductions.
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

#include "cases.cuh"
namespace cg = cooperative_groups;

static std::vector<int> inclusive(std::vector<int> v) {
  std::partial_sum(v.begin(), v.end(), v.begin());
  return v;
}
static std::vector<int> exclusive(std::vector<int> v) {
  std::exclusive_scan(v.begin(), v.end(), v.begin(), 0);
  return v;
}
__device__ int warp_scan(int v) {
  for (int d = 1; d < 32; d *= 2) {
    int up = __shfl_up_sync(~0u, v, d);
    if (threadIdx.x % 32 >= d) v += up;
  }
  return v;
}
__device__ int block_scan(int v) {
  __shared__ int totals[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  v = warp_scan(v);
  if (lane == 31) totals[warp] = v;
  __syncthreads();
  if (warp == 0) totals[lane] = warp_scan(lane < blockDim.x / 32 ? totals[lane] : 0);
  __syncthreads();
  if (warp > 0) v += totals[warp - 1];
  __syncthreads();
  return v;
}

#define PAD(i) ((i) + ((i) >> 5))
__global__ void blelloch(const int* in, int* out, int* sums, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x, size = 2 * blockDim.x, base = blockIdx.x * size, step = 1;
  for (int i = t; i < size; i += blockDim.x) s[PAD(i)] = base + i < n ? in[base + i] : 0;
  for (int d = size / 2; d > 0; d /= 2, step *= 2) {
    __syncthreads();
    if (t < d) s[PAD(step * (2 * t + 2) - 1)] += s[PAD(step * (2 * t + 1) - 1)];
  }
  if (t == 0) {
    if (sums) sums[blockIdx.x] = s[PAD(size - 1)];
    s[PAD(size - 1)] = 0;
  }
  for (int d = 1; d < size; d *= 2) {
    step /= 2;
    __syncthreads();
    if (t < d) {
      int a = PAD(step * (2 * t + 1) - 1), b = PAD(step * (2 * t + 2) - 1), left = s[a];
      s[a] = s[b];
      s[b] += left;
    }
  }
  __syncthreads();
  for (int i = t; i < size && base + i < n; i += blockDim.x) out[base + i] = s[PAD(i)];
}
__global__ void add_offsets(int* out, const int* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += sums[blockIdx.x];
}
CASE(blelloch_three_passes) {
  auto host = numbers(3000);
  Buffer<int> in(host), out(3000), sums(12);
  int bytes = (PAD(255) + 1) * sizeof(int);
  blelloch<<<12, 128, bytes>>>(in, out, sums, 3000);
  blelloch<<<1, 128, bytes>>>(sums, sums, nullptr, 12);
  add_offsets<<<12, 256>>>(out, sums, 3000);
  return out.all() == exclusive(host);
}

__global__ void brent_kung_padded(int* data) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[PAD(t)] = data[t];  // BUG padding_not_allocated
  for (int d = 1; d < 256; d *= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * d - 1;
    if (i < 256) s[PAD(i)] += s[PAD(i - d)];  // BUG padding_not_allocated
  }
  for (int d = 64; d > 0; d /= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * d - 1;
    if (i + d < 256) s[PAD(i + d)] += s[PAD(i)];  // BUG padding_not_allocated
  }
  __syncthreads();
  data[t] = s[PAD(t)];  // BUG padding_not_allocated
}
CASE(padding_not_allocated) {
  Buffer<int> data(numbers(256));
  brent_kung_padded<<<1, 256>>>(data);
  return finish();
}

__global__ void chained_scan(int* data, int* carries, int* flags, int* tickets) {
  __shared__ int tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  int i = tile * blockDim.x + threadIdx.x, v = block_scan(data[i]);
  if (threadIdx.x == blockDim.x - 1) {
    int carry = 0;
    if (tile > 0) {
      while (atomicOr(&flags[tile - 1], 0) == 0) __nanosleep(20);
      __threadfence();
      carry = carries[tile - 1];
    }
    carries[tile] = carry + v;
    __threadfence();
    atomicAdd(&flags[tile], 1);
    before = carry;
  }
  __syncthreads();
  data[i] = v + before;
}
CASE(single_pass_chained_scan) {
  auto host = numbers(40 * 96);
  Buffer<int> data(host), carries(40), flags(40, 0), tickets(1, 0);
  chained_scan<<<40, 96>>>(data, carries, flags, tickets);
  return data.all() == inclusive(host);
}

__global__ void look_back(int* data, unsigned long long* states, int* tickets) {
  using State = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
  __shared__ int tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  int i = tile * blockDim.x + threadIdx.x, v = block_scan(data[i]);
  if (threadIdx.x == blockDim.x - 1) {
    State(states[tile]).store(1ull << 32 | v, cuda::memory_order_relaxed);
    int carry = 0;
    for (int k = tile - 1; k >= 0;) {
      unsigned long long state = State(states[k]).load(cuda::memory_order_relaxed);
      if (state == 0) continue;
      carry += int(state);
      if (state >> 32 == 2) break;
      --k;
    }
    State(states[tile]).store(2ull << 32 | (carry + v), cuda::memory_order_relaxed);
    before = carry;
  }
  __syncthreads();
  data[i] = v + before;
}
CASE(look_back_with_packed_state) {
  auto host = numbers(30 * 64);
  Buffer<int> data(host), tickets(1, 0);
  Buffer<unsigned long long> states(30, 0);
  look_back<<<30, 64>>>(data, states, tickets);
  return data.all() == inclusive(host);
}

__global__ void flag_before_carry(int* data, int* carries, int* flags, int* tickets) {
  __shared__ int tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  int i = tile * blockDim.x + threadIdx.x, v = block_scan(data[i]);
  if (threadIdx.x == blockDim.x - 1) {
    int carry = 0;
    if (tile > 0) {
      while (atomicOr(&flags[tile - 1], 0) == 0) {
      }
      __threadfence();
      carry = carries[tile - 1];  // BUG fence_before_the_data
    }
    __threadfence();
    carries[tile] = carry + v;  // BUG fence_before_the_data
    atomicAdd(&flags[tile], 1);
    before = carry;
  }
  __syncthreads();
  data[i] = v + before;
}
CASE(fence_before_the_data) {
  Buffer<int> data(numbers(10 * 64)), carries(10, 0), flags(10, 0), tickets(1, 0);
  flag_before_carry<<<10, 64>>>(data, carries, flags, tickets);
  return finish();
}

__global__ void running_scan(int* data, int n) {
  __shared__ int carry;
  if (threadIdx.x == 0) carry = 0;
  for (int base = 0; base < n; base += blockDim.x) {
    int v = block_scan(data[base + threadIdx.x]);
    v += carry;  // BUG carry_updated_too_soon
    data[base + threadIdx.x] = v;
    if (threadIdx.x == blockDim.x - 1) carry = v;  // BUG carry_updated_too_soon
    __syncthreads();
  }
}
CASE(carry_updated_too_soon) {
  Buffer<int> data(numbers(512));
  running_scan<<<1, 128>>>(data, 512);
  return finish();
}

__global__ void compact_in_place(int* data, int* count, int n) {
  __shared__ int kept;
  int written = 0;
  for (int base = 0; base < n; base += blockDim.x) {
    int i = base + threadIdx.x, v = i < n ? data[i] : 0, keep = v % 3 != 0;
    int rank = block_scan(keep);
    if (keep) data[written + rank - 1] = v;
    if (threadIdx.x == blockDim.x - 1) kept = rank;
    __syncthreads();
    written += kept;
  }
  *count = written;
}
CASE(compaction_in_place) {
  auto host = numbers(700);
  Buffer<int> data(host), count(1);
  compact_in_place<<<1, 128>>>(data, count, 700);
  host.erase(std::remove_if(host.begin(), host.end(), [](int v) { return v % 3 == 0; }), host.end());
  return data.first(count.front()) == host;
}

__global__ void compact_staged(const int* in, int* out, int* count, int n) {
  __shared__ int staged[4][32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (; i - lane < n; i += gridDim.x * blockDim.x) {
    bool keep = i < n && in[i] >= 60;
    unsigned votes = __ballot_sync(~0u, keep);
    if (votes == 0) continue;
    if (keep) staged[warp][__popc(votes & ((1u << lane) - 1))] = in[i];
    int base = lane == 0 ? atomicAdd(count, __popc(votes)) : 0;
    base = __shfl_sync(~0u, base, 0);
    __syncwarp();
    if (lane < __popc(votes)) out[base + lane] = staged[warp][lane];
    __syncwarp();
  }
}
CASE(compaction_staged_by_warp) {
  auto host = numbers(1501);
  Buffer<int> in(host), out(1501), count(1, 0);
  compact_staged<<<3, 128>>>(in, out, count, 1501);
  int expected = 0;
  for (int v : host) expected += v >= 60 ? v : 0;
  return total(out.first(count.front())) == expected;
}

__global__ void flag_heads(const int* in, int* flags, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && (i == 0 || in[i] != in[i - 1])) flags[i] = 1;
}
__global__ void scatter_heads(const int* in, const int* flags, int* out) {
  int flag = flags[threadIdx.x];  // BUG flags_only_set_never_cleared
  int rank = block_scan(flag == 1);
  if (flag == 1) out[rank - 1] = in[threadIdx.x];
}
CASE(flags_only_set_never_cleared) {
  Buffer<int> in(numbers(256, 3)), flags(256), out(256);
  flag_heads<<<2, 128>>>(in, flags, 256);
  scatter_heads<<<1, 256>>>(in, flags, out);
  return finish();
}

__global__ void scatter_inclusive(const int* in, int* out) {
  int v = in[threadIdx.x], rank = block_scan(v % 2);
  if (v % 2) out[rank] = v;  // BUG inclusive_rank_as_index
}
CASE(inclusive_rank_as_index) {
  auto host = numbers(256);
  Buffer<int> in(host), out(std::count_if(host.begin(), host.end(), [](int v) { return v % 2; }));
  scatter_inclusive<<<1, 256>>>(in, out);
  return finish();
}

__global__ void max_by_warps(const int* in, int* out) {
  __shared__ int best[32];
  int v = in[blockIdx.x * blockDim.x + threadIdx.x], lane = threadIdx.x % 32;
  for (int d = 16; d > 0; d /= 2) v = max(v, __shfl_down_sync(~0u, v, d));
  if (lane == 0) best[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x < 32) {
    v = best[lane];  // BUG assumes_thirty_two_warps
    for (int d = 16; d > 0; d /= 2) v = max(v, __shfl_down_sync(~0u, v, d));
    if (lane == 0) atomicMax(out, v);
  }
}
CASE(assumes_thirty_two_warps) {
  Buffer<int> in(numbers(1024)), out(1, 0);
  max_by_warps<<<4, 256>>>(in, out);
  return finish();
}

__global__ void tree_by_arrival(int* tree, int* arrivals, const int* in, int n) {
  int node = n + blockIdx.x * blockDim.x + threadIdx.x;
  tree[node] = in[node - n];
  while (node > 1) {
    node /= 2;
    __threadfence();
    if (atomicAdd(&arrivals[node], 1) == 0) return;
    __threadfence();
    tree[node] = tree[2 * node] + tree[2 * node + 1];
  }
}
CASE(second_child_sums_the_parent) {
  auto host = numbers(512);
  Buffer<int> in(host), tree(1024), arrivals(512, 0), root(1);
  tree_by_arrival<<<8, 64>>>(tree, arrivals, in, 512);
  cudaMemcpy(root, tree + 1, sizeof(int), cudaMemcpyDeviceToDevice);
  return root.front() == total(host);
}

__global__ void wide_tiles(int* data) {
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = cg::inclusive_scan(tile, data[i]);
}
CASE(scan_in_tiles_of_two_warps) {
  auto host = numbers(512);
  Buffer<int> data(host);
  wide_tiles<<<2, 256>>>(data);
  return matches(data.all(), [&](int i) { return std::accumulate(host.begin() + i / 64 * 64, host.begin() + i + 1, 0); });
}

__global__ void rows_unless_empty(int* data, const int* lengths) {
  int row = threadIdx.x / 32, length = lengths[row], v = 0;
  __shared__ int sums[4];
  if (threadIdx.x < 4) sums[threadIdx.x] = 0;
  __syncthreads();
  for (int base = 0; base < length; base += 32) {
    v = warp_scan(data[row * 128 + base + threadIdx.x % 32]) + sums[row];
    __syncwarp();
    if (threadIdx.x % 32 == 31) sums[row] = v;
    __syncthreads();  // BUG block_barrier_in_warp_loop
    data[row * 128 + base + threadIdx.x % 32] = v;
  }
  data[512 + threadIdx.x] = v;
}
CASE(block_barrier_in_warp_loop) {
  Buffer<int> data(numbers(640)), lengths(std::vector<int>{128, 128, 96, 128});
  rows_unless_empty<<<1, 128>>>(data, lengths);
  return finish();
}
