// Data races in global memory: one bug a case.
#include "cases.cuh"

__global__ void sum_plain(const int* in, int* sum) {
  *sum += in[threadIdx.x];  // BUG plain_sum_in_one_warp
}
CASE(plain_sum_in_one_warp) {
  Buffer<int> in(numbers(32)), sum(1, 0);
  sum_plain<<<1, 32>>>(in, sum);
  return finish();
}

__global__ void sum_blocks(const int* in, int* sum) {
  int v = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x == 0) *sum += v;  // BUG plain_sum_of_blocks
}
CASE(plain_sum_of_blocks) {
  Buffer<int> in(numbers(256)), sum(1, 0);
  sum_blocks<<<8, 32>>>(in, sum);
  return finish();
}

__global__ void smooth(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) data[i] = 0.5f * (data[i - 1] + data[i + 1]);  // BUG stencil_in_place
}
CASE(stencil_in_place) {
  Buffer<float> data(numbers<float>(512));
  smooth<<<4, 128>>>(data, 512);
  return finish();
}

__global__ void shift_left(int* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int next = i + 1 < n ? data[i + 1] : 0;  // BUG barrier_is_not_grid_wide
  __syncthreads();
  data[i] = next;  // BUG barrier_is_not_grid_wide
}
CASE(barrier_is_not_grid_wide) {
  Buffer<int> data(numbers(256));
  shift_left<<<2, 128>>>(data, 256);
  return finish();
}

__global__ void zero_and_sum(const int* in, int* sum) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) *sum = 0;  // BUG zeroing_against_atomic
  __syncthreads();
  atomicAdd(sum, in[i]);  // BUG zeroing_against_atomic
}
CASE(zeroing_against_atomic) {
  Buffer<int> in(numbers(512)), sum(1, 7);
  zero_and_sum<<<4, 128>>>(in, sum);
  return finish();
}

__global__ void owners(int* out) {
  out[blockIdx.x + threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;  // BUG overlapping_indices
}
CASE(overlapping_indices) {
  Buffer<int> out(256);
  owners<<<4, 64>>>(out);
  return finish();
}

__global__ void terminate_words(char* text, int length) {
  char* word = text + threadIdx.x * length;
  for (int k = 0; k < length; ++k) word[k] = 'a' + k;  // BUG terminator_in_next_word
  word[length] = 0;                                    // BUG terminator_in_next_word
}
CASE(terminator_in_next_word) {
  Buffer<char> text(64 * 5 + 1);
  terminate_words<<<1, 64>>>(text, 5);
  return finish();
}

__global__ void reverse_through(int* data, int* scratch) {
  int t = threadIdx.x;
  scratch[t] = data[t];                   // BUG scratch_without_barrier
  data[t] = scratch[blockDim.x - 1 - t];  // BUG scratch_without_barrier
}
CASE(scratch_without_barrier) {
  Buffer<int> data(numbers(128)), scratch(128, 0);
  reverse_through<<<1, 128>>>(data, scratch);
  return finish();
}

__global__ void hand_over(int* message, int* ready, int* out) {
  if (blockIdx.x == 0) {
    *message = 42;  // BUG flag_without_fence
    atomicExch(ready, 1);
  } else {
    while (atomicAdd(ready, 0) == 0) {
    }
    *out = *message;  // BUG flag_without_fence
  }
}
CASE(flag_without_fence) {
  Buffer<int> message(1, 0), ready(1, 0), out(1);
  hand_over<<<2, 1>>>(message, ready, out);
  return finish();
}

__global__ void locked_add(int* lock, int* sum) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *sum += blockIdx.x + 1;  // BUG lock_without_fence
  atomicExch(lock, 0);
}
CASE(lock_without_fence) {
  Buffer<int> lock(1, 0), sum(1, 0);
  locked_add<<<8, 32>>>(lock, sum);
  return finish();
}

__global__ void last_block_sum(const int* in, int* parts, unsigned* done, int* out) {
  int v = in[blockIdx.x * 32 + threadIdx.x];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = v;  // BUG fence_only_for_the_block
  __threadfence_block();
  if (atomicAdd(done, 1) != gridDim.x - 1) return;
  __threadfence_block();
  int sum = 0;
  for (int b = 0; b < gridDim.x; ++b) sum += parts[b];  // BUG fence_only_for_the_block
  *out = sum;
}
CASE(fence_only_for_the_block) {
  Buffer<int> in(numbers(256)), parts(8, 0), out(1);
  Buffer<unsigned> done(1, 0);
  last_block_sum<<<8, 32>>>(in, parts, done, out);
  return finish();
}
