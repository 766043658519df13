// Accesses out of bounds, misaligned accesses and invalid frees: one bug a case.
#include "cases.cuh"

__global__ void fill_unguarded(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0.5f * i;  // BUG missing_guard
}
CASE(missing_guard) {
  Buffer<float> out(1000);
  fill_unguarded<<<4, 256>>>(out);
  return finish();
}

__global__ void sum_inclusive(const int* in, int* sum, int n) {
  int mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += gridDim.x * blockDim.x)
    mine += in[i];  // BUG guard_off_by_one
  atomicAdd(sum, mine);
}
CASE(guard_off_by_one) {
  Buffer<int> in(numbers(1024)), sum(1, 0);
  sum_inclusive<<<2, 128>>>(in, sum, 1024);
  return finish();
}

__global__ void difference(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] - in[i - 1];  // BUG negative_index
}
CASE(negative_index) {
  Buffer<float> out(512), in(numbers<float>(512));
  difference<<<4, 128>>>(in, out, 512);
  return finish();
}

__global__ void squares(double* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1.0 * i * i;  // BUG wrong_sizeof
}
CASE(wrong_sizeof) {
  double* out;
  cudaMalloc(&out, 600 * sizeof(float));
  squares<<<5, 128>>>(out, 600);
  bool ok = finish();
  cudaFree(out);
  return ok;
}

__global__ void row_sums(const float* matrix, float* sums, int rows, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int c = 0; c < columns; ++c) sum += matrix[row * rows + c];  // BUG wrong_row_length
  sums[row] = sum;
}
CASE(wrong_row_length) {
  Buffer<float> matrix(numbers<float>(48 * 40)), sums(48);
  row_sums<<<1, 64>>>(matrix, sums, 48, 40);
  return finish();
}

__global__ void clear_by_four(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (4 * i < n) reinterpret_cast<float4*>(out)[i] = make_float4(0, 0, 0, 0);  // BUG vector_tail
}
CASE(vector_tail) {
  Buffer<float> out(1002);
  clear_by_four<<<1, 256>>>(out, 1002);
  return finish();
}

__global__ void count_characters(const signed char* text, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[text[i]], 1);  // BUG signed_char_bin
}
CASE(signed_char_bin) {
  auto host = numbers<signed char>(512, 128);
  host[300] = -61;
  Buffer<signed char> text(host);
  Buffer<int> bins(256, 0);
  count_characters<<<2, 256>>>(text, bins, 512);
  return finish();
}

__global__ void reverse_block(const int* in, int* out) {
  __shared__ int tile[128];
  tile[threadIdx.x] = in[threadIdx.x];  // BUG shared_smaller_than_block
  __syncthreads();
  if (threadIdx.x < 128) out[threadIdx.x] = tile[127 - threadIdx.x];
}
CASE(shared_smaller_than_block) {
  Buffer<int> in(numbers(256)), out(128);
  reverse_block<<<1, 256>>>(in, out);
  return finish();
}

__global__ void weighted_next(const float* in, float* out) {
  __shared__ float values[64];
  __shared__ float weights[64];
  int t = threadIdx.x;
  values[t] = in[t];
  weights[t] = in[64 + t];
  __syncthreads();
  out[t] = values[t + 1] * weights[63 - t];  // BUG shared_into_neighbour
}
CASE(shared_into_neighbour) {
  Buffer<float> in(numbers<float>(128)), out(64);
  weighted_next<<<1, 64>>>(in, out);
  return finish();
}

__global__ void run_starts(const int* in, int* out) {
  __shared__ int values[64];
  __shared__ int keys[64];
  int t = threadIdx.x;
  values[t] = in[t];
  keys[t] = in[64 + t];
  __syncthreads();
  int before = keys[t - 1];  // BUG shared_negative_index
  out[t] = before != keys[t] ? values[63 - t] : 0;
}
CASE(shared_negative_index) {
  Buffer<int> in(numbers(128)), out(64);
  run_starts<<<1, 64>>>(in, out);
  return finish();
}

__global__ void reverse_dynamic(float* data) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = data[threadIdx.x];  // BUG dynamic_shared_too_small
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];  // BUG dynamic_shared_too_small
}
CASE(dynamic_shared_too_small) {
  Buffer<float> data(numbers<float>(128));
  reverse_dynamic<<<1, 128, 128>>>(data);
  return finish();
}

__global__ void pair_sums(const int* in, int* out) {
  __shared__ int tile[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = in[i] + tile[i ^ 1];  // BUG shared_by_global_index
}
CASE(shared_by_global_index) {
  Buffer<int> in(numbers(192)), out(192);
  pair_sums<<<3, 64>>>(in, out);
  return finish();
}

__global__ void commonest_digit(const int* in, int* out, int each) {
  int counts[10] = {};
  for (int k = 0; k < each; ++k) counts[in[threadIdx.x * each + k] / 10]++;  // BUG local_overrun
  int best = 0;
  for (int d = 1; d < 10; ++d)
    if (counts[d] > counts[best]) best = d;
  out[threadIdx.x] = best;
}
CASE(local_overrun) {
  auto marks = numbers(32 * 8);
  marks[77] = 100;
  Buffer<int> in(marks), out(32);
  commonest_digit<<<1, 32>>>(in, out, 8);
  return finish();
}

__global__ void two_tables(const int* in, const int* picks, int* out) {
  int low[8], high[8];
  int t = threadIdx.x;
  for (int k = 0; k < 8; ++k) {
    low[k] = in[t * 16 + k];
    high[k] = in[t * 16 + 8 + k];
  }
  int a = low[picks[t]];  // BUG local_into_neighbour
  out[t] = a + high[picks[t] / 2];
}
CASE(local_into_neighbour) {
  auto host = numbers(32, 8);
  host[5] = 8;
  Buffer<int> in(numbers(32 * 16)), picks(host), out(32);
  two_tables<<<1, 32>>>(in, picks, out);
  return finish();
}

__global__ void negate(const int* in, int* out) {
  out[threadIdx.x] = -in[threadIdx.x];  // BUG read_after_free
}
CASE(read_after_free) {
  Buffer<int> out(64);
  int* in;
  {
    Buffer<int> temporary(numbers(64));
    in = temporary;
  }
  negate<<<1, 64>>>(in, out);
  return finish();
}

struct View {
  int* items;
  int count;
};
__global__ void number_items(View view) {
  if (threadIdx.x < view.count) view.items[threadIdx.x] = threadIdx.x;  // BUG stale_after_growing
}
CASE(stale_after_growing) {
  int *items, *larger;
  cudaMalloc(&items, 64 * sizeof(int));
  View view{items, 64};
  cudaMalloc(&larger, 128 * sizeof(int));
  cudaFree(items);
  items = larger;
  number_items<<<1, 64>>>(view);
  bool ok = finish();
  cudaFree(items);
  return ok;
}

__global__ void quad_sums(const float* in, float* out) {
  float4 v = reinterpret_cast<const float4*>(in)[threadIdx.x];  // BUG misaligned_float4
  out[threadIdx.x] = v.x + v.y + v.z + v.w;
}
CASE(misaligned_float4) {
  Buffer<float> in(numbers<float>(260)), out(64);
  quad_sums<<<1, 64>>>(in + 1, out);
  return finish();
}

__global__ void carve(double* out, int n) {
  extern __shared__ int pool[];
  int* keys = pool;
  double* values = reinterpret_cast<double*>(keys + n);
  int t = threadIdx.x;
  keys[t] = n - 1 - t;
  values[t] = 0.5 * t;  // BUG misaligned_shared_double
  __syncthreads();
  out[t] = values[keys[t]];  // BUG misaligned_shared_double
}
CASE(misaligned_shared_double) {
  Buffer<double> out(33);
  carve<<<1, 33, 33 * (sizeof(int) + sizeof(double))>>>(out, 33);
  return finish();
}

__global__ void write_records(char* bytes, int size) {
  char* record = bytes + threadIdx.x * size;
  record[0] = 'r';
  *reinterpret_cast<int*>(record + 1) = threadIdx.x;  // BUG misaligned_record
}
CASE(misaligned_record) {
  Buffer<char> bytes(32 * 5);
  write_records<<<1, 32>>>(bytes, 5);
  return finish();
}

__global__ void ones(int* out) { out[threadIdx.x] = 1; }

CASE(double_free) {
  int *current, *next;
  cudaMalloc(&current, 256);
  next = current;
  ones<<<1, 64>>>(next);
  cudaFree(current);
  cudaFree(next);  // BUG double_free
  return finish();
}

CASE(free_inside_allocation) {
  int* chunk;
  cudaMalloc(&chunk, 4 * 64 * sizeof(int));
  for (int k = 0; k < 3; ++k, chunk += 64) ones<<<1, 64>>>(chunk);
  cudaFree(chunk);  // BUG free_inside_allocation
  return finish();
}

CASE(free_host_pointer) {
  std::vector<int> host(64);
  Buffer<int> device(64);
  ones<<<1, 64>>>(device);
  cudaMemcpy(host.data(), device, 256, cudaMemcpyDeviceToHost);
  cudaFree(host.data());  // BUG free_host_pointer
  return finish();
}
