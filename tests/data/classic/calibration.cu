// Micro-benchmarks that each isolate one cost of the hardware, and launches that settle how sectors
// and bank conflicts are counted.
#include "timing.cuh"

// Every kernel takes the same arguments: 256 MB of floats, room for one result a thread, a count,
// and a zero that the compiler cannot see, which keeps it from hoisting loads out of loops.
#define KERNEL(name) __global__ void name(float* data, float* out, int count, int zero)

__device__ int lane() { return threadIdx.x % 32; }
__device__ float fold(float v) { return v; }
__device__ float fold(float2 v) { return v.x + v.y; }
__device__ float fold(float4 v) { return (v.x + v.y) + (v.z + v.w); }

// Loads `count` times, from 16 places that lie `Step` elements apart.
template <int Step, class T>
__device__ float reload(const T* from, int count, int zero) {
  float sum = 0;
#pragma unroll 1
  for (int done = 0; done < count; done += 16, from += zero) {
#pragma unroll
    for (int k = 0; k < 16; ++k) sum += fold(from[k * Step]);
  }
  return sum;
}

// Launches

KERNEL(empty_one_block) {}
KERNEL(empty_blocks_32) {}
KERNEL(empty_blocks_256) {}
KERNEL(empty_blocks_1024) {}

// Loads that hit in L1

#define L1_LOADS(name, stride)                                                                     \
  KERNEL(name) {                                                                                   \
    out[thread_index()] = reload<(stride ? stride : 1) * 32>(data + lane() * stride, count, zero); \
  }
L1_LOADS(l1_coalesced, 1)
L1_LOADS(l1_broadcast, 0)
L1_LOADS(l1_stride2, 2)
L1_LOADS(l1_stride8, 8)
L1_LOADS(l1_stride32, 32)

// `count` accesses by the whole grid, which wrap around in a region of so many floats

template <int Stride, int Region>
__device__ void sweep_loads(const float* data, float* out, int count) {
  float sum = 0;
  for (int i = thread_index(); i < count; i += thread_count())
    sum += data[i * Stride & (Region - 1)];
  out[thread_index()] = sum;
}
template <int Stride, int Region>
__device__ void sweep_stores(float* data, int count) {
  float value = 0.5f + threadIdx.x / 256.0f;
  for (int i = thread_index(); i < count; i += thread_count())
    data[i * Stride & (Region - 1)] = value;
}
KERNEL(l2_load_stride1) { sweep_loads<1, 4 * M>(data, out, count); }
KERNEL(l2_load_stride8) { sweep_loads<8, 4 * M>(data, out, count); }
KERNEL(l2_load_stride32) { sweep_loads<32, 4 * M>(data, out, count); }
KERNEL(l2_store_stride1) { sweep_stores<1, 4 * M>(data, count); }
KERNEL(l2_store_stride8) { sweep_stores<8, 4 * M>(data, count); }
KERNEL(l2_store_stride32) { sweep_stores<32, 4 * M>(data, count); }
KERNEL(dram_load_stride1) { sweep_loads<1, 64 * M>(data, out, count); }
KERNEL(dram_load_stride8) { sweep_loads<8, 64 * M>(data, out, count); }
KERNEL(dram_load_stride16) { sweep_loads<16, 64 * M>(data, out, count); }
KERNEL(dram_load_stride32) { sweep_loads<32, 64 * M>(data, out, count); }
KERNEL(dram_store_stride1) { sweep_stores<1, 64 * M>(data, count); }
KERNEL(dram_store_stride2) { sweep_stores<2, 64 * M>(data, count); }
KERNEL(dram_store_stride8) { sweep_stores<8, 64 * M>(data, count); }
KERNEL(dram_store_stride32) { sweep_stores<32, 64 * M>(data, count); }

// Shared loads, in which a lane reads the given element

template <class T>
__device__ void shared_loads(const float* data, float* out, int element, int count, int zero) {
  constexpr int kElements = sizeof(T) == 4 ? 1536 : 768;
  __shared__ T tile[kElements];
  for (int i = threadIdx.x; i < kElements; i += blockDim.x)
    tile[i] = reinterpret_cast<const T*>(data)[i];
  __syncthreads();
  out[thread_index()] = reload<32>(tile + element, count, zero);
}
#define SHARED_LOADS(name, T, element) \
  KERNEL(name) { shared_loads<T>(data, out, element, count, zero); }
SHARED_LOADS(shared4, float, lane())
SHARED_LOADS(shared4_broadcast, float, 0)
SHARED_LOADS(shared4_stride2, float, lane() * 2)
SHARED_LOADS(shared4_stride32, float, lane() * 32)
SHARED_LOADS(shared8, float2, lane())
SHARED_LOADS(shared8_stride2, float2, lane() * 2)
SHARED_LOADS(shared16, float4, lane())
SHARED_LOADS(shared16_stride2, float4, lane() * 2)
SHARED_LOADS(rule_shared8_broadcast, float2, 0)
SHARED_LOADS(rule_shared8_pairs, float2, lane() / 2)
SHARED_LOADS(rule_shared8_same_halves, float2, lane() % 16)
SHARED_LOADS(rule_shared8_halves_interleaved, float2, lane() % 16 * 2 + lane() / 16)
SHARED_LOADS(rule_shared8_two_in_one_bank, float2, lane() / 16 * 16)
SHARED_LOADS(rule_shared16_broadcast, float4, 0)
SHARED_LOADS(rule_shared16_pairs, float4, lane() / 2)
SHARED_LOADS(rule_shared16_same_quarters, float4, lane() % 8)
SHARED_LOADS(rule_shared16_four_in_one_bank, float4, lane() / 8 * 8)
SHARED_LOADS(rule_shared16_stride3, float4, lane() * 3)

// Chains of dependent loads

KERNEL(shared_latency) {
  __shared__ int next[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) next[i] = (i + 32 + zero) % 1024;
  __syncthreads();
  int at = threadIdx.x;
#pragma unroll 16
  for (int k = 0; k < count; ++k) at = next[at];
  out[thread_index()] = at;
}

template <int Region>
__device__ void chase(const float* data, float* out, int count, int zero) {
  const float* mine = data + blockIdx.x * Region + threadIdx.x;
  int at = 0;
  for (int k = 0; k < count; ++k) at = (at + 32 + (__float_as_int(mine[at]) & zero)) & (Region - 1);
  out[thread_index()] = at;
}
KERNEL(l1_latency) { chase<256>(data, out, count, zero); }
KERNEL(l2_latency) { chase<8 * K>(data, out, count, zero); }

// Barriers and shuffles

__device__ void barriers(const float* data, float* out, int count) {
  float v = data[threadIdx.x];
#pragma unroll 16
  for (int k = 0; k < count; ++k) {
    v += 1;
    __syncthreads();
  }
  out[thread_index()] = v;
}
KERNEL(barriers_64) { barriers(data, out, count); }
KERNEL(barriers_256) { barriers(data, out, count); }
KERNEL(barriers_1024) { barriers(data, out, count); }
KERNEL(barriers_256_full) { barriers(data, out, count); }

__device__ void shuffles(const float* data, float* out, int count) {
  float v = data[threadIdx.x];
#pragma unroll 16
  for (int k = 0; k < count; ++k) v = __shfl_xor_sync(~0u, v, 1) + 1;
  out[thread_index()] = v;
}
KERNEL(shuffle_throughput) { shuffles(data, out, count); }
KERNEL(shuffle_latency) { shuffles(data, out, count); }

// Atomics

template <class T>
__device__ void add_often(T* to, int count) {
  for (int k = 0; k < count; ++k) atomicAdd(to, T(1 + (threadIdx.x + k) % 2));
}
KERNEL(atomic_one_int) { add_often(reinterpret_cast<unsigned*>(out), count); }
KERNEL(atomic_one_float) { add_often(out + 32, count); }
KERNEL(atomic_one_line) { add_often(reinterpret_cast<unsigned*>(out) + lane(), count); }
KERNEL(atomic_spread) { add_often(out + thread_index(), count); }
KERNEL(atomic_scattered) { add_often(data + thread_index() * 8, count); }

template <class T>
__device__ void shared_atomics(float* out, int element, int count) {
  __shared__ T sums[256];
  sums[threadIdx.x] = 0;
  __syncthreads();
  add_often(sums + element, count);
  __syncthreads();
  out[thread_index()] = sums[threadIdx.x];
}
KERNEL(shared_atomic_one) { shared_atomics<int>(out, threadIdx.x * zero, count); }
KERNEL(shared_atomic_spread) { shared_atomics<int>(out, threadIdx.x, count); }
KERNEL(shared_atomic_float_spread) { shared_atomics<float>(out, threadIdx.x, count); }

// Arithmetic: `count` dependent steps, with c from 3 to 9

#define ARITHMETIC(name, T, step)                                  \
  KERNEL(name) {                                                   \
    T v = data[thread_index()] * 1000, c = data[threadIdx.x] * 6;  \
    _Pragma("unroll 16") for (int k = 0; k < count; ++k) v = step; \
    out[thread_index()] = v;                                       \
  }
ARITHMETIC(divide_int, int, 1000003 / v + c)
ARITHMETIC(divide_float, float, c / v + c)
ARITHMETIC(divide_double, double, c / v + c)
ARITHMETIC(square_root, float, sqrtf(v) + c)
ARITHMETIC(sine, float, sinf(v) + c)
ARITHMETIC(exponential, float, expf(-v) + c)
ARITHMETIC(multiply_add_int, unsigned, v* v + c)
ARITHMETIC(multiply_add_int_latency, unsigned, v* v + c)

// Counting sectors: do lanes meet again before a store, and what do odd shapes cost?

KERNEL(rule_if_else_then_store) {
  int i = thread_index();
  float v;
  if (data[i] < 1) {
    v = sqrtf(data[count + i]);
  } else {
    v = data[2 * count + i] / data[3 * count + i];
  }
  out[i] = v;
}

KERNEL(rule_store_in_both_branches) {
  int i = thread_index();
  if (i % 2) {
    out[i] = sqrtf(data[i]);
    data[count + i] = 1.25f;
  } else {
    out[i] = data[2 * count + i] / data[3 * count + i];
  }
}

KERNEL(rule_continue_then_store) {
  int i = thread_index();
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 4 + zero; ++k) {
    if (data[k * count + i] < 1) continue;
    sum += data[(k + 4) * count + i];
  }
  out[i] = sum;
}

KERNEL(rule_break_then_store) {
  int i = thread_index();
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 6 + zero; ++k) {
    float v = data[k * count + i];
    if (v < 0.9f) break;
    sum += v;
  }
  out[i] = sum;
}

KERNEL(rule_unaligned_load) { out[thread_index()] = data[thread_index() + 1]; }
KERNEL(rule_unaligned_store) { out[thread_index() + 5] = data[thread_index() + 8]; }

KERNEL(rule_float3) {
  float3 v = reinterpret_cast<float3*>(data)[thread_index()];
  reinterpret_cast<float3*>(out)[thread_index()] = make_float3(v.y, v.z, v.x);
}

struct Record {
  float x, y, z, mass, charge;
};
KERNEL(rule_struct_fields) {
  const Record& record = reinterpret_cast<Record*>(data)[thread_index()];
  out[thread_index()] = record.x * record.mass;
}

KERNEL(rule_wide_broadcast) {
  out[thread_index()] = fold(reinterpret_cast<float4*>(data)[thread_index() / 32]);
}
KERNEL(rule_wide_same_quarters) {
  out[thread_index()] = fold(reinterpret_cast<float4*>(data)[thread_index() / 32 * 8 + lane() % 8]);
}

int main(int argc, char** argv) {
  start(argc, argv);
  float* data = random_floats(64 * M);
  float* out = random_floats(4 * M);
#define RUN(kernel, blocks, threads, count) TIME(kernel, blocks, threads, data, out, count, 0)

  // These come first, while the data are still the random numbers.
  RUN(rule_if_else_then_store, 4 * K, 256, M);
  RUN(rule_continue_then_store, 2 * K, 256, M / 2);
  RUN(rule_break_then_store, 2 * K, 256, M / 2);
  RUN(rule_store_in_both_branches, 4 * K, 256, M);
  RUN(rule_unaligned_load, 8 * K, 256, 0);
  RUN(rule_unaligned_store, 8 * K, 256, 0);
  RUN(rule_float3, 4 * K, 256, 0);
  RUN(rule_struct_fields, 4 * K, 256, 0);
  RUN(rule_wide_broadcast, 4 * K, 256, 0);
  RUN(rule_wide_same_quarters, 4 * K, 256, 0);

  RUN(empty_one_block, 1, 32, 0);
  RUN(empty_blocks_32, 64 * K, 32, 0);
  RUN(empty_blocks_256, 64 * K, 256, 0);
  RUN(empty_blocks_1024, 16 * K, 1024, 0);

  RUN(l1_coalesced, 528, 256, 512);
  RUN(l1_broadcast, 528, 256, 512);
  RUN(l1_stride2, 528, 256, 256);
  RUN(l1_stride8, 528, 256, 128);
  RUN(l1_stride32, 528, 256, 64);

  RUN(shared4, 528, 256, 512);
  RUN(shared4_broadcast, 528, 256, 512);
  RUN(shared4_stride2, 528, 256, 256);
  RUN(shared4_stride32, 528, 256, 64);
  RUN(shared8, 528, 256, 256);
  RUN(shared8_stride2, 528, 256, 128);
  RUN(shared16, 528, 256, 128);
  RUN(shared16_stride2, 528, 256, 128);
  RUN(rule_shared8_broadcast, 528, 256, 256);
  RUN(rule_shared8_pairs, 528, 256, 256);
  RUN(rule_shared8_same_halves, 528, 256, 256);
  RUN(rule_shared8_halves_interleaved, 528, 256, 128);
  RUN(rule_shared8_two_in_one_bank, 528, 256, 256);
  RUN(rule_shared16_broadcast, 528, 256, 128);
  RUN(rule_shared16_pairs, 528, 256, 128);
  RUN(rule_shared16_same_quarters, 528, 256, 128);
  RUN(rule_shared16_four_in_one_bank, 528, 256, 128);
  RUN(rule_shared16_stride3, 528, 256, 128);

  RUN(shared_latency, 132, 32, 2048);
  RUN(l1_latency, 132, 32, 1024);
  RUN(l2_latency, 132, 32, 256);

  RUN(barriers_64, 132, 64, 2048);
  RUN(barriers_256, 132, 256, 1024);
  RUN(barriers_1024, 132, 1024, 384);
  RUN(barriers_256_full, 1056, 256, 256);
  RUN(shuffle_throughput, 528, 256, 384);
  RUN(shuffle_latency, 132, 32, 2048);

  RUN(divide_int, 528, 256, 128);
  RUN(divide_float, 528, 256, 192);
  RUN(divide_double, 528, 256, 128);
  RUN(square_root, 528, 256, 192);
  RUN(sine, 528, 256, 64);
  RUN(exponential, 528, 256, 160);
  RUN(multiply_add_int, 528, 256, 1024);
  RUN(multiply_add_int_latency, 132, 32, 8192);

  RUN(l2_load_stride1, 1056, 256, 16 * M);
  RUN(l2_load_stride8, 1056, 256, 4 * M);
  RUN(l2_load_stride32, 1056, 256, 4 * M);
  RUN(dram_load_stride1, 1056, 256, 24 * M);
  RUN(dram_load_stride8, 1056, 256, 8 * M);
  RUN(dram_load_stride16, 1056, 256, 4 * M);
  RUN(dram_load_stride32, 1056, 256, 2 * M);
  RUN(l2_store_stride1, 1056, 256, 16 * M);
  RUN(l2_store_stride8, 1056, 256, 4 * M);
  RUN(l2_store_stride32, 1056, 256, 4 * M);
  RUN(dram_store_stride1, 1056, 256, 24 * M);
  RUN(dram_store_stride2, 1056, 256, 16 * M);
  RUN(dram_store_stride8, 1056, 256, 4 * M);
  RUN(dram_store_stride32, 1056, 256, 2 * M);

  RUN(atomic_one_int, 528, 256, 8);
  RUN(atomic_one_float, 132, 256, 2);
  RUN(atomic_one_line, 528, 256, 4);
  RUN(atomic_spread, 1056, 256, 32);
  RUN(atomic_scattered, 1056, 256, 8);
  RUN(shared_atomic_one, 528, 256, 64);
  RUN(shared_atomic_spread, 528, 256, 384);
  RUN(shared_atomic_float_spread, 528, 256, 128);

  cudaFree(data);
  cudaFree(out);
}
