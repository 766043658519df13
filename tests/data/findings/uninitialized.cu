// Reads of global and shared memory that nothing has written: one bug a case.
#include "cases.cuh"

__global__ void matrix_vector(const float* a, const float* x, float* y, int n) {
  int row = threadIdx.x;
  for (int k = 0; k < n; ++k) y[row] += a[row * n + k] * x[k];  // BUG accumulator_not_zeroed
}
CASE(accumulator_not_zeroed) {
  Buffer<float> a(numbers<float>(64 * 64)), x(numbers<float>(64)), y(64);
  matrix_vector<<<1, 64>>>(a, x, y, 64);
  y.all();
  return finish();
}

__global__ void count_even(const int* in, int* count) {
  if (in[blockIdx.x * blockDim.x + threadIdx.x] % 2 == 0)
    atomicAdd(count, 1);  // BUG counter_not_zeroed
}
CASE(counter_not_zeroed) {
  Buffer<int> in(numbers(512)), count(1);
  count_even<<<4, 128>>>(in, count);
  count.front();
  return finish();
}

__global__ void twice(const float* in, float* out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];  // BUG copy_too_short
}
CASE(copy_too_short) {
  auto host = numbers<float>(256);
  Buffer<float> in(256), out(256);
  cudaMemcpy(in, host.data(), host.size(), cudaMemcpyHostToDevice);
  twice<<<1, 256>>>(in, out);
  out.all();
  return finish();
}

__global__ void clamp_high(const double* in, double* out) {
  out[threadIdx.x] = fmin(in[threadIdx.x], 1.0);  // BUG memset_ends_inside_element
}
CASE(memset_ends_inside_element) {
  Buffer<double> in(64), out(64);
  cudaMemset(in, 0, 64 * sizeof(double) - 1);
  clamp_high<<<1, 64>>>(in, out);
  out.all();
  return finish();
}

__global__ void relax(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = 0.5f * (in[i - 1] + in[i + 1]);  // BUG border_never_written
}
CASE(border_never_written) {
  Buffer<float> a(numbers<float>(256)), b(256);
  relax<<<2, 128>>>(a, b, 256);
  relax<<<2, 128>>>(b, a, 256);
  a.all();
  return finish();
}

__global__ void histogram(const int* in, int* bins) {
  __shared__ int mine[64];
  atomicAdd(&mine[in[blockIdx.x * blockDim.x + threadIdx.x]], 1);  // BUG shared_bins_not_zeroed
  __syncthreads();
  if (threadIdx.x < 64)
    atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);  // BUG shared_bins_not_zeroed
}
CASE(shared_bins_not_zeroed) {
  Buffer<int> in(numbers(512, 64)), bins(64, 0);
  histogram<<<2, 256>>>(in, bins);
  bins.all();
  return finish();
}

__global__ void block_sums(const int* in, int* out, int n) {
  __shared__ int part[128];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (i < n) part[t] = in[i];
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (t < s) part[t] += part[t + s];  // BUG shared_tail_not_padded
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}
CASE(shared_tail_not_padded) {
  Buffer<int> in(numbers(500)), out(4);
  block_sums<<<4, 128>>>(in, out, 500);
  out.all();
  return finish();
}

__global__ void blur(const float* in, float* out) {
  __shared__ float tile[66];
  int t = threadIdx.x, i = blockIdx.x * 64 + t;
  tile[t + 1] = in[i + 1];
  if (t == 0) tile[0] = in[i];
  __syncthreads();
  out[i] = tile[t] + tile[t + 1] + tile[t + 2];  // BUG shared_halo_missing
}
CASE(shared_halo_missing) {
  Buffer<float> in(numbers<float>(258)), out(256);
  blur<<<4, 64>>>(in, out);
  out.all();
  return finish();
}
