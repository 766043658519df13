// Barriers that only some of a block's running threads reach: one bug a case.
#include "cases.cuh"

__global__ void guarded(const int* in, int* out, int* visits, int n) {
  __shared__ int s[64];
  int t = threadIdx.x, v = 0;
  if (t < n) {
    s[t] = in[t];
    __syncthreads();  // BUG barrier_in_guard
    v = s[n - 1 - t];
  }
  out[t] = v;
  atomicAdd(visits, v + 1);
}
CASE(barrier_in_guard) {
  Buffer<int> in(numbers(50)), out(64), visits(1, 0);
  guarded<<<1, 64>>>(in, out, visits, 50);
  return finish();
}

__global__ void first_warp_loads(const int* in, int* out) {
  __shared__ int s[32];
  int t = threadIdx.x;
  if (t < 32) {
    s[t] = in[t];
    __syncthreads();  // BUG barrier_for_one_warp
    out[128 + t] = s[31 - t];
  }
  out[t] = 3 * in[t];
}
CASE(barrier_for_one_warp) {
  Buffer<int> in(numbers(128)), out(160);
  first_warp_loads<<<1, 128>>>(in, out);
  return finish();
}

__global__ void two_sides(const int* in, int* out) {
  __shared__ int even[32], odd[32];
  int t = threadIdx.x;
  if (t % 2 == 0) {
    even[t / 2] = in[t];
    __syncthreads();  // BUG barrier_in_both_branches
    out[t] = even[31 - t / 2] + 1;
  } else {
    odd[t / 2] = in[t] * in[t - 1];
    __syncthreads();  // BUG barrier_in_both_branches
    atomicAdd(&out[t], odd[31 - t / 2]);
  }
}
CASE(barrier_in_both_branches) {
  Buffer<int> in(numbers(64)), out(64, 0);
  two_sides<<<1, 64>>>(in, out);
  return finish();
}

__global__ void strided(const int* in, int* out, int n) {
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum += in[i];
    __syncthreads();  // BUG barrier_in_strided_loop
  }
  out[threadIdx.x] = sum;
}
CASE(barrier_in_strided_loop) {
  Buffer<int> in(numbers(200)), out(64);
  strided<<<1, 64>>>(in, out, 200);
  return finish();
}

__global__ void halve_until_small(const float* in, float* out) {
  float v = in[threadIdx.x];
  for (int step = 0; step < 20; ++step) {
    if (v < 1) break;
    v *= 0.5f;
    __syncthreads();  // BUG barrier_after_break
  }
  out[threadIdx.x] = v;
}
CASE(barrier_after_break) {
  Buffer<float> in(numbers<float>(64)), out(64);
  halve_until_small<<<1, 64>>>(in, out);
  return finish();
}

__global__ void reduce(const int* in, int* out) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) {
      s[t] += s[t + d];
      __syncthreads();  // BUG barrier_inside_reduction_if
    }
  }
  if (t == 0) *out = s[0];
}
CASE(barrier_inside_reduction_if) {
  Buffer<int> in(numbers(128)), out(1);
  reduce<<<1, 128>>>(in, out);
  return finish();
}

__device__ __noinline__ int count_in_block(int* counter) {
  atomicAdd(counter, 1);
  __syncthreads();  // BUG barrier_in_device_function
  return *counter;
}
__global__ void share_of_large(const int* in, int* counter, int* out) {
  int v = in[threadIdx.x];
  if (v > 50) v /= count_in_block(counter);
  out[threadIdx.x] = v;
}
CASE(barrier_in_device_function) {
  Buffer<int> in(numbers(64)), counter(1, 0), out(64);
  share_of_large<<<1, 64>>>(in, counter, out);
  return finish();
}
