// Correct programs in which threads share data through atomics, fences, locks or equal values.
#include <cuda/atomic>

#include "cases.cuh"

__global__ void histogram(const int* in, int* bins, int n) {
  __shared__ int mine[100];
  for (int b = threadIdx.x; b < 100; b += blockDim.x) mine[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&mine[in[i]], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < 100; b += blockDim.x) atomicAdd(&bins[b], mine[b]);
}
CASE(private_histogram) {
  auto host = numbers(3000);
  Buffer<int> in(host), bins(100, 0);
  histogram<<<4, 64>>>(in, bins, 3000);
  return matches(bins.all(), [&](int b) { return std::count(host.begin(), host.end(), b); });
}

// The CUDA programming guide's own pattern: the first guess is a plain read.
__global__ void add_doubles(const double* in, double* sum) {
  double v = in[blockIdx.x * blockDim.x + threadIdx.x];
  auto* bits = reinterpret_cast<unsigned long long*>(sum);
  unsigned long long old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __double_as_longlong(v + __longlong_as_double(assumed)));
  } while (old != assumed);
}
CASE(cas_loop_after_plain_read) {
  auto host = numbers<double>(192);
  Buffer<double> in(host), sum(1, 0);
  add_doubles<<<3, 64>>>(in, sum);
  return sum.front() == total(host);
}

__global__ void largest(const float* in, float* out) {
  __shared__ int best;
  if (threadIdx.x == 0) best = 0;
  __syncthreads();
  float v = in[threadIdx.x];
  int seen = 0;
  while (__int_as_float(seen) < v) {
    int old = atomicCAS(&best, seen, __float_as_int(v));
    if (old == seen) break;
    seen = old;
  }
  __syncthreads();
  if (threadIdx.x == 0) *out = __int_as_float(best);
}
CASE(cas_loop_in_shared) {
  auto host = numbers<float>(128, 5000);
  Buffer<float> in(host), out(1);
  largest<<<1, 128>>>(in, out);
  return out.front() == *std::max_element(host.begin(), host.end());
}

__global__ void claim(const int* keys, int* taken, int* winners) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (atomicExch(&taken[keys[i]], 1) == 0) winners[keys[i]] = i;
}
CASE(atomic_elects_one_writer) {
  auto host = numbers(512, 8);
  Buffer<int> keys(host), taken(8, 0), winners(8);
  claim<<<4, 128>>>(keys, taken, winners);
  auto chosen = winners.all();
  for (int& i : chosen) i = host[i];
  return matches(chosen, [](int key) { return key; });
}

__global__ void hand_over(int* message, int* ready, int* out) {
  if (blockIdx.x == 1) {
    *message = 42;
    __threadfence();
    atomicExch(ready, 1);
  } else {
    while (atomicAdd(ready, 0) == 0) {
    }
    __threadfence();
    *out = *message;
  }
}
CASE(fence_and_atomic_flag) {
  Buffer<int> message(1), ready(1, 0), out(1);
  hand_over<<<2, 1>>>(message, ready, out);
  return out.front() == 42;
}

__global__ void hand_over_block(int* message, volatile int* ready, int* out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    message[t] = t * t;
    __syncthreads();
    if (t == 0) {
      __threadfence();
      *ready = 1;
    }
  } else {
    if (t == 0) {
      while (*ready == 0) {
      }
      __threadfence();
    }
    __syncthreads();
    out[t] = message[63 - t];
  }
}
CASE(fence_and_volatile_flag) {
  Buffer<int> message(64), ready(1, 0), out(64);
  hand_over_block<<<2, 64>>>(message, ready, out);
  return matches(out.all(), [](int i) { return (63 - i) * (63 - i); });
}

// As in the programming guide: a fence before the ticket, volatile partial sums, no fence after.
__global__ void last_block_sum(const int* in, volatile int* parts, unsigned* done, int* out) {
  __shared__ bool last;
  int v = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = v;
    __threadfence();
    last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last) return;
  if (threadIdx.x < gridDim.x) atomicAdd(out, parts[threadIdx.x]);
  if (threadIdx.x == 0) *done = 0;
}
CASE(last_block_reduction) {
  auto host = numbers(20 * 32);
  Buffer<int> in(host), parts(20), out(1, 0);
  Buffer<unsigned> done(1, 0);
  for (int round = 0; round < 2; ++round) last_block_sum<<<20, 32>>>(in, parts, done, out);
  return out.front() == 2 * total(host);
}

__global__ void locked_add(int* lock, int* sum, int adders) {
  if (threadIdx.x >= adders) return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *sum += blockIdx.x + 1;
  __threadfence();
  atomicExch(lock, 0);
}
CASE(global_lock_between_blocks) {
  Buffer<int> lock(1, 0), sum(1, 0);
  locked_add<<<16, 64>>>(lock, sum, 1);
  return sum.front() == 136;
}
CASE(global_lock_within_a_warp) {
  Buffer<int> lock(1, 0), sum(1, 0);
  locked_add<<<2, 32>>>(lock, sum, 32);
  return sum.front() == 96;
}

__global__ void locked_buckets(const int* in, int* out) {
  __shared__ int locks[4], sums[4];
  int t = threadIdx.x, v = in[t], b = v % 4;
  if (t < 4) locks[t] = sums[t] = 0;
  __syncthreads();
  for (bool done = false; !done;) {
    if (atomicCAS(&locks[b], 0, 1) == 0) {
      __threadfence_block();
      sums[b] += v;
      __threadfence_block();
      atomicExch(&locks[b], 0);
      done = true;
    }
  }
  __syncthreads();
  if (t == 0) *out = sums[0] + sums[1] + sums[2] + sums[3];
}
CASE(shared_locks) {
  auto host = numbers(96);
  Buffer<int> in(host), out(1);
  locked_buckets<<<1, 96>>>(in, out);
  return out.front() == total(host);
}

__global__ void chain(int* sums, int* turn) {
  cuda::atomic_ref<int, cuda::thread_scope_device> now(*turn);
  int b = blockIdx.x;
  while (now.load(cuda::memory_order_acquire) != b) {
  }
  sums[b] = b + (b > 0 ? sums[b - 1] : 0);
  now.store(b + 1, cuda::memory_order_release);
}
CASE(acquire_release_chain) {
  Buffer<int> sums(6), turn(1, 0);
  chain<<<6, 1>>>(sums, turn);
  return matches(sums.all(), [](int b) { return b * (b + 1) / 2; });
}

__device__ cuda::atomic<int, cuda::thread_scope_device> arrivals{0};
__global__ void last_thread_sums(int* parts, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, n = gridDim.x * blockDim.x;
  parts[i] = i;
  if (arrivals.fetch_add(1, cuda::memory_order_acq_rel) != n - 1) return;
  int sum = 0;
  for (int k = 0; k < n; ++k) sum += parts[k];
  *out = sum;
}
CASE(acquire_release_counter) {
  Buffer<int> parts(192), out(1);
  last_thread_sums<<<3, 64>>>(parts, out);
  return out.front() == 191 * 96;
}

__global__ void any_large(const int* in, bool* found) {
  if (in[blockIdx.x * blockDim.x + threadIdx.x] > 90) *found = true;
}
CASE(same_value_flag) {
  Buffer<int> in(numbers(512));
  Buffer<char> found(1, 0);
  any_large<<<4, 128>>>(in, reinterpret_cast<bool*>(found.data()));
  return found.front() == 1;
}

__global__ void everyone_fills_the_table(const int* in, int* out) {
  __shared__ int table[8];
  for (int k = 0; k < 8; ++k) table[k] = k * k + blockIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = table[in[i]];
}
CASE(same_value_then_read) {
  auto host = numbers(256, 8);
  Buffer<int> in(host), out(256);
  everyone_fills_the_table<<<2, 128>>>(in, out);
  return matches(out.all(), [&](int i) { return host[i] * host[i] + i / 128; });
}

__global__ void sieve(char* composite, int n) {
  int p = 2 + blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = p * p; k < n; k += p) composite[k] = 1;
}
CASE(same_value_sieve) {
  Buffer<char> composite(5000, 0);
  sieve<<<3, 32>>>(composite, 5000);
  auto host = composite.all();
  return std::count(host.begin() + 2, host.end(), 0) == 669;
}

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
CASE(streams_ordered_by_an_event) {
  Buffer<int> data(64, 1);
  finish();
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&done);
  add<<<1, 64, 0, first>>>(data, 10);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
  add<<<1, 64, 0, second>>>(data, 100);
  cudaStreamSynchronize(second);
  cudaEventDestroy(done);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  return matches(data.all(), [](int) { return 111; });
}
