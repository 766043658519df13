// Data races in shared memory: one bug a case.
#include "cases.cuh"

__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[16][17];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 16 + x];   // BUG no_barrier_after_load
  out[y * 16 + x] = tile[x][y];  // BUG no_barrier_after_load
}
CASE(no_barrier_after_load) {
  Buffer<float> in(numbers<float>(256)), out(256);
  transpose<<<1, dim3(16, 16)>>>(in, out);
  return finish();
}

__global__ void product(const float* a, const float* b, float* c, int n) {
  __shared__ float ta[16][16], tb[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int m = 0; m < n; m += 16) {
    ta[y][x] = a[row * n + m + x];       // BUG no_second_barrier
    tb[y][x] = b[(m + y) * n + column];  // BUG no_second_barrier
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += ta[y][k] * tb[k][x];  // BUG no_second_barrier
  }
  c[row * n + column] = sum;
}
CASE(no_second_barrier) {
  Buffer<float> a(numbers<float>(48 * 48)), b(numbers<float>(48 * 48)), c(48 * 48);
  product<<<dim3(3, 3), dim3(16, 16)>>>(a, b, c, 48);
  return finish();
}

__global__ void scan(int* data) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = data[t];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    if (t >= d) s[t] += s[t - d];  // BUG scan_in_place
    __syncthreads();
  }
  data[t] = s[t];
}
CASE(scan_in_place) {
  Buffer<int> data(numbers(128));
  scan<<<1, 128>>>(data);
  return finish();
}

__global__ void warp_sum(const int* in, int* out) {
  __shared__ int s[32];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncwarp();
  for (int d = blockDim.x / 2; d > 0; d /= 2)
    if (t < d) s[t] += s[t + d];  // BUG warp_sum_without_syncwarp
  if (t == 0) *out = s[0];
}
CASE(warp_sum_without_syncwarp) {
  Buffer<int> in(numbers(32)), out(1);
  warp_sum<<<1, 32>>>(in, out);
  return finish();
}

__global__ void rotate(int* data) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = 0;
  __syncthreads();
  s[t] = data[t];  // BUG syncwarp_between_warps
  __syncwarp();
  data[t] = s[(t + 1) % 64];  // BUG syncwarp_between_warps
}
CASE(syncwarp_between_warps) {
  Buffer<int> data(numbers(64));
  rotate<<<1, 64>>>(data);
  return finish();
}

__global__ void swap_halves(int* data) {
  __shared__ int s[32];
  int t = threadIdx.x;
  s[t] = 0;
  __syncwarp();
  s[t] = data[t];  // BUG syncwarp_mask_too_narrow
  __syncwarp(t < 16 ? 0x0000ffffu : 0xffff0000u);
  data[t] = s[t ^ 16];  // BUG syncwarp_mask_too_narrow
}
CASE(syncwarp_mask_too_narrow) {
  Buffer<int> data(numbers(32));
  swap_halves<<<1, 32>>>(data);
  return finish();
}

__global__ void histogram(const int* in, int* out) {
  __shared__ int bins[16];
  int t = threadIdx.x;
  if (t < 16) bins[t] = 0;
  __syncthreads();
  bins[in[t]]++;  // BUG shared_plain_increment
  __syncthreads();
  if (t < 16) out[t] = bins[t];
}
CASE(shared_plain_increment) {
  Buffer<int> in(numbers(128, 16)), out(16);
  histogram<<<1, 128>>>(in, out);
  return finish();
}

__global__ void sum_early(const int* in, int* out) {
  __shared__ int sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[threadIdx.x]);  // BUG shared_read_against_atomic
  if (threadIdx.x == 0) *out = sum;  // BUG shared_read_against_atomic
}
CASE(shared_read_against_atomic) {
  Buffer<int> in(numbers(128)), out(1);
  sum_early<<<1, 128>>>(in, out);
  return finish();
}

__global__ void pack_bits(const int* in, unsigned char* out) {
  __shared__ unsigned char bits[16];
  int t = threadIdx.x;
  if (t < 16) bits[t] = 0;
  __syncthreads();
  if (in[t] > 50) bits[t / 8] |= 1 << (t % 8);  // BUG shared_bits_of_a_byte
  __syncthreads();
  if (t < 16) out[t] = bits[t];
}
CASE(shared_bits_of_a_byte) {
  Buffer<int> in(numbers(128));
  Buffer<unsigned char> out(16);
  pack_bits<<<1, 128>>>(in, out);
  return finish();
}

__global__ void find_any(const int* in, int* out) {
  __shared__ int where;
  if (threadIdx.x == 0) where = -1;
  __syncthreads();
  if (in[threadIdx.x] == 100) where = threadIdx.x;  // BUG shared_two_winners
  __syncthreads();
  if (threadIdx.x == 0) *out = where;
}
CASE(shared_two_winners) {
  auto host = numbers(128);
  host[3] = host[20] = 100;
  Buffer<int> in(host), out(1);
  find_any<<<1, 128>>>(in, out);
  return finish();
}

__global__ void centre_rows(int* data, int rows) {
  __shared__ int pivot;
  for (int r = 0; r < rows; ++r) {
    int value = data[r * blockDim.x + threadIdx.x];
    if (threadIdx.x == 0) pivot = value;  // BUG broadcast_overwritten
    __syncthreads();
    data[r * blockDim.x + threadIdx.x] = value - pivot;  // BUG broadcast_overwritten
  }
}
CASE(broadcast_overwritten) {
  Buffer<int> data(numbers(3 * 96));
  centre_rows<<<1, 96>>>(data, 3);
  return finish();
}
