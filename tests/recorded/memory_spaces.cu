#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cuda/atomic>

#include "threads.cuh"

// Every atomic in global and shared memory, and variables in each state space.

template <class T, class Update>
__device__ T after_all(void* place, T start, Update update) {
  T* const cell = static_cast<T*>(place);
  __syncthreads();
  if (threadIdx.x == 0) *cell = start;
  __syncthreads();
  update(cell);
  __syncthreads();
  return *cell;
}

// What the atomic returns and what it leaves, in a cell of the thread's own.
template <class T, class Update>
__device__ uint64_t alone(void* place, T start, Update update) {
  T* const cell = static_cast<T*>(place);
  *cell = start;
  const uint64_t old = bits(update(cell));
  return old * 31 + bits(*cell);
}

using ull = unsigned long long;
using Atomic = cuda::atomic_ref<int, cuda::thread_scope_block>;

// clang-format off
#define ALONE(T, start, ...) \
  out.report(#T " " #__VA_ARGS__, alone<T>(cells + 1 + threadIdx.x, start, [=](T* p) { return __VA_ARGS__; }));
// For updates whose order does not matter.
#define BOTH(T, start, ...) \
  ALONE(T, start, __VA_ARGS__) \
  out.report("all: " #T " " #__VA_ARGS__, bits(after_all<T>(cells, start, [=](T* p) { __VA_ARGS__; })));
#define INTEGERS(T, x) \
  BOTH(T, 5, atomicAdd(p, T(x))) BOTH(T, 5, atomicMin(p, T(x))) BOTH(T, 5, atomicMax(p, T(x))) \
  BOTH(T, T(-1), atomicAnd(p, T(x | 0x5A5))) BOTH(T, 5, atomicOr(p, T(x & 0xF1F0))) BOTH(T, 5, atomicXor(p, T(x))) \
  ALONE(T, 5, atomicExch(p, T(x))) ALONE(T, n & 1, atomicCAS(p, T(1), T(x)))

__device__ ull global_cells[kBlocks][kThreads + 1];

template <bool kShared>
__global__ void atomics(Reporter out) {
  __shared__ ull shared_cells[kThreads + 1];
  ull* const cells = kShared ? shared_cells : global_cells[blockIdx.x];
  const int n = (blockIdx.x * kThreads + threadIdx.x) * 7919 % 1009 - 500;
  const long long wide = n * 0x123456789LL;
  INTEGERS(int, n) INTEGERS(unsigned, n) INTEGERS(ull, wide)
  BOTH(long long, 5, atomicMin(p, wide)) BOTH(long long, 5, atomicMax(p, wide)) BOTH(int, 5, atomicSub(p, n))
  BOTH(unsigned, 5, atomicInc(p, 17)) BOTH(unsigned, 5, atomicDec(p, 17)) ALONE(unsigned, n & 7, atomicInc(p, 4))
  ALONE(unsigned, n & 7, atomicDec(p, 4)) ALONE(unsigned short, n & 1, atomicCAS(p, (unsigned short)1, (unsigned short)n))
  BOTH(int, 5, atomicAdd_block(p, n)) BOTH(int, 5, atomicMax_system(p, n))
  BOTH(float, 1, atomicAdd(p, n * 0.25F)) BOTH(double, 1, atomicAdd(p, n * 0.25)) ALONE(float, 1, atomicExch(p, n * 0.5F))
  ALONE(float, 0.1F, atomicAdd(p, n / 3.0F)) ALONE(float, 1e-39F, atomicAdd(p, __fmul_rn(n, 1e-40F))) ALONE(double, 1e-310, atomicAdd(p, n * 1e-311))
  BOTH(__half, 1.0F, atomicAdd(p, __half(float(n % 4)))) ALONE(__half, 0.1F, atomicAdd(p, __half(n / 3.0F)))
  BOTH(__half2, __half2(1.0F, 2.0F), atomicAdd(p, __half2(float(n % 4), 0.5F)))
  BOTH(__nv_bfloat16, 1.0F, atomicAdd(p, __nv_bfloat16(float(n % 2))))
  ALONE(__nv_bfloat162, __nv_bfloat162(0.1F, 2.0F), atomicAdd(p, __nv_bfloat162(n / 3.0F, n * 0.5F)))
  BOTH(int, 5, Atomic(*p).fetch_add(n, cuda::memory_order_relaxed)) BOTH(int, 5, Atomic(*p).fetch_max(n))
  ALONE(int, 5, Atomic(*p).exchange(n, cuda::memory_order_acq_rel)) ALONE(int, n, Atomic(*p).load(cuda::memory_order_acquire))
}

struct Mixed {
  char tag;
  short count;
  float weight;
  double sum;
  const char* name;
};

__constant__ float coefficients[8];
__constant__ Mixed mixed[2] = {{'a', -2, 0.5F, 1e100, "first"}, {'b', 300, -4, 0.1, "second"}};
__constant__ int4 quad = {1, -2, 3, -4};
__device__ short matrix[3][4] = {{1, 2}, {-3}, {4, 5, 6, 7}};
__device__ short* row = matrix[2] + 1;
__device__ const float* constant_pointer = coefficients + 2;
struct __attribute__((packed)) Packed { char tag; short* pointer; };
__device__ Packed packed = {'p', matrix[1]};
__managed__ int managed_in = 7;
__managed__ int managed_out[kEveryone];

__device__ __noinline__ int spaces_of(const void* p) {
  return __isGlobal(p) + 2 * __isShared(p) + 4 * __isLocal(p);
}
__device__ __noinline__ int through(const int* p) { return *p; }

__global__ void variables(Reporter out, const __grid_constant__ Mixed argument, int4* vectors) {
  const int i = threadIdx.x;
  const int id = blockIdx.x * kThreads + i;
  VALUE(coefficients[i % 8]) VALUE(mixed[i % 2].tag) VALUE(mixed[i % 2].count) VALUE(mixed[i % 2].sum)
  VALUE(mixed[i % 2].name[i % 5]) VALUE(quad.y * quad.z) VALUE(matrix[i % 3][i % 4]) VALUE(row[i % 3])
  VALUE(constant_pointer[i % 4]) VALUE(*packed.pointer) VALUE(managed_in) VALUE(argument.weight)
  VALUE(reinterpret_cast<const char*>(&argument.sum)[i % 8])
  managed_out[id] = id * managed_in;

  __shared__ int shared[kThreads];
  __shared__ double2 pairs[kThreads];
  int local[40];
  for (int k = 0; k < 40; ++k) local[k] = k * i;
  local[i % 40] = -1;
  shared[i] = i * i;
  pairs[i] = {i * 0.5, -1.0 * i};
  vectors[id] = {i, -i, 2 * i, 7};
  __syncthreads();
  const int* const anywhere[] = {&local[i * 7 % 40], &shared[95 - i], &vectors[id].z, &quad.x, &managed_in};
  VALUE(local[i * 3 % 40]) VALUE(through(anywhere[i % 5])) VALUE(spaces_of(anywhere[i % 3])) VALUE(pairs[95 - i].x + pairs[95 - i].y)
  VALUE(__ldcg(vectors + id).y) VALUE(__ldcs(reinterpret_cast<char4*>(vectors + id)).x) VALUE(__ldg(&matrix[1][0]))
  VALUE(*static_cast<int*>(__cvta_shared_to_generic(__cvta_generic_to_shared(&shared[i]))))
}
// clang-format on

int main(int argc, char**) {
  run(argc > 1, atomics<false>);
  run(argc > 1, atomics<true>);
  const float values[8] = {1, 2, 4, 8, -1, -2, -4, -8};
  cudaMemcpyToSymbol(coefficients, values, sizeof values);
  int4* vectors = nullptr;
  cudaMalloc(&vectors, kEveryone * sizeof(int4));
  managed_in += 4;
  run(argc > 1, variables, Mixed{'c', 1, 2.5F, 1.0 / 3, nullptr}, vectors);
  std::printf("managed_out %d\n", managed_out[kEveryone - 1]);
  cudaFree(vectors);
}
