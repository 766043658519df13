// Correct programs that look like bounds errors, uninitialized reads or bad frees.
#include "cases.cuh"

__global__ void mark_bytes(unsigned char* out) {
  __shared__ unsigned char s[96];
  int t = threadIdx.x;
  s[t] = t + blockIdx.x;
  __syncthreads();
  out[t * gridDim.x + blockIdx.x] = s[95 - t];
}
CASE(neighbouring_bytes) {
  Buffer<unsigned char> out(96 * 3);
  mark_bytes<<<3, 96>>>(out);
  return matches(out.all(), [](int i) { return 95 - i / 3 + i % 3; });
}

struct Pair {
  short left, right;
};
__global__ void fill_fields(Pair* pairs) {
  if (blockIdx.x == 0)
    pairs[threadIdx.x].left = threadIdx.x;
  else
    pairs[threadIdx.x].right = 100 - threadIdx.x;
}
CASE(fields_by_different_blocks) {
  Buffer<Pair> pairs(64);
  fill_fields<<<2, 64>>>(pairs);
  for (Pair p : pairs.all())
    if (p.left + p.right != 100) return false;
  return true;
}

struct alignas(16) Particle {
  double mass;
  int id;
  char kind;
};
__global__ void make_particles(Particle* p) {
  int t = threadIdx.x;
  p[t].mass = 2.0 * t;
  p[t].id = t;
  p[t].kind = 'p';
}
__global__ void reverse_particles(const Particle* in, Particle* out) {
  out[threadIdx.x] = in[blockDim.x - 1 - threadIdx.x];
}
__global__ void weigh(const Particle* p, double* out) {
  Particle mine = p[threadIdx.x];
  out[threadIdx.x] = mine.mass + mine.id + mine.kind;
}
CASE(padded_struct_copied) {
  Buffer<Particle> a(64), b(64);
  Buffer<double> out(64);
  make_particles<<<1, 64>>>(a);
  reverse_particles<<<1, 64>>>(a, b);
  weigh<<<1, 64>>>(b, out);
  return matches(out.all(), [](int i) { return 3.0 * (63 - i) + 'p'; });
}

struct Best {
  double value;
  int index;
};
__global__ void arg_max(const double* in, int* out) {
  __shared__ Best s[64];
  int t = threadIdx.x;
  s[t].value = in[t];
  s[t].index = t;
  __syncthreads();
  for (int d = 32; d > 0; d /= 2) {
    if (t < d && s[t + d].value > s[t].value) s[t] = s[t + d];
    __syncthreads();
  }
  if (t == 0) *out = s[0].index;
}
CASE(padded_struct_in_shared) {
  auto host = numbers<double>(64);
  host[45] = 500;
  Buffer<double> in(host);
  Buffer<int> out(1);
  arg_max<<<1, 64>>>(in, out);
  return out.front() == 45;
}

__global__ void keep_large(const int* in, int* kept, int* count) {
  int v = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (v >= 80) kept[atomicAdd(count, 1)] = v;
}
__global__ void sum_kept(const int* kept, const int* count, int* sum) {
  for (int i = threadIdx.x; i < *count; i += blockDim.x) atomicAdd(sum, kept[i]);
}
CASE(partly_filled_buffer) {
  auto host = numbers(512);
  Buffer<int> in(host), kept(512), count(1, 0), sum(1, 0);
  keep_large<<<4, 128>>>(in, kept, count);
  sum_kept<<<1, 64>>>(kept, count, sum);
  auto whole = kept.all();  // The tail is copied, and never looked at.
  whole.resize(count.front());
  int expected = 0;
  for (int v : host) expected += v >= 80 ? v : 0;
  return sum.front() == expected && total(whole) == expected;
}

__global__ void ragged_sum(const int* in, int* sum, int n) {
  __shared__ int s[128];
  int t = threadIdx.x, i = blockIdx.x * 128 + t, live = min(128, n - (int)blockIdx.x * 128);
  if (t < live) s[t] = in[i];
  __syncthreads();
  for (int d = 64; d > 0; d /= 2) {
    if (t < d && t + d < live) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) atomicAdd(sum, s[0]);
}
CASE(partly_filled_shared) {
  auto host = numbers(301);
  Buffer<int> in(host), sum(1, 0);
  ragged_sum<<<3, 128>>>(in, sum, 301);
  return sum.front() == total(host);
}

__global__ void with_halo(const int* in, int* out) {
  __shared__ int storage[66];
  int* tile = storage + 1;
  int t = threadIdx.x, i = blockIdx.x * 64 + t;
  tile[t] = in[i];
  if (t == 0) tile[-1] = in[i - 1];
  if (t == 63) tile[64] = in[i + 1];
  __syncthreads();
  out[i] = tile[t - 1] + tile[t] + tile[t + 1];
}
CASE(negative_index_from_the_middle) {
  auto host = numbers(130);
  Buffer<int> in(host), out(128);
  with_halo<<<2, 64>>>(in + 1, out);
  return matches(out.all(), [&](int i) { return host[i] + host[i + 1] + host[i + 2]; });
}

__global__ void walk_back(const int* in, int* out, int n) {
  __shared__ int a[32], b[32];
  int t = threadIdx.x;
  a[t] = in[t];
  b[t] = in[32 + t];
  __syncthreads();
  const int* begin = t % 2 ? b : a;
  int sum = 0;
  for (const int* end = begin + n; end != begin;) sum += *--end;
  out[t] = sum;
}
CASE(pointer_past_the_end) {
  auto host = numbers(64);
  Buffer<int> in(host), out(32);
  walk_back<<<1, 32>>>(in, out, 32);
  return matches(out.all(), [&](int i) {
    return std::accumulate(host.begin() + i % 2 * 32, host.begin() + i % 2 * 32 + 32, 0);
  });
}

__global__ void carve(double* out, int n) {
  extern __shared__ double pool[];
  __shared__ int bias;
  int* keys = reinterpret_cast<int*>(pool + n);
  char* signs = reinterpret_cast<char*>(keys + n);
  int t = threadIdx.x;
  if (t == 0) bias = n;
  pool[t] = 0.5 * t;
  keys[t] = n - 1 - t;
  signs[t] = t % 2;
  __syncthreads();
  out[t] = pool[keys[t]] + signs[n - 1 - t] + bias;
}
CASE(dynamic_shared_carved) {
  Buffer<double> out(33);
  carve<<<1, 33, 33 * 13>>>(out, 33);
  return matches(out.all(), [](int i) { return 0.5 * (32 - i) + i % 2 + 33; });
}

__global__ void scale_by_four(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) {
    float4 v = reinterpret_cast<float4*>(data)[i];
    reinterpret_cast<float4*>(data)[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
  }
  if (i < n % 4) data[n - 1 - i] *= 2;
}
CASE(vector_body_scalar_tail) {
  auto host = numbers<float>(1003);
  Buffer<float> data(host);
  scale_by_four<<<2, 128>>>(data, 1003);
  return matches(data.all(), [&](int i) { return 2 * host[i]; });
}

__global__ void set_xyz(float4* points) {
  int t = threadIdx.x;
  points[t].x = t;
  points[t].y = 1;
  points[t].z = 2;
}
__global__ void length_squared(const float4* points, float* out) {
  const float4& p = points[threadIdx.x];
  out[threadIdx.x] = p.x * p.x + p.y * p.y + p.z * p.z;
}
CASE(unused_vector_component) {
  Buffer<float4> points(64);
  Buffer<float> out(64);
  set_xyz<<<1, 64>>>(points);
  length_squared<<<1, 64>>>(points, out);
  return matches(out.all(), [](int i) { return i * i + 5.0f; });
}

__global__ void medians(const int* in, int* out, int count) {
  int window[9];
  for (int k = 0; k < count; ++k) {
    int v = in[threadIdx.x + k], j = k;
    for (; j > 0 && window[j - 1] > v; --j) window[j] = window[j - 1];
    window[j] = v;
  }
  out[threadIdx.x] = window[count / 2];
}
CASE(local_insertion_sort) {
  auto host = numbers(72);
  Buffer<int> in(host), out(64);
  medians<<<1, 64>>>(in, out, 9);
  return matches(out.all(), [&](int i) {
    std::vector<int> window(host.begin() + i, host.begin() + i + 9);
    std::sort(window.begin(), window.end());
    return window[4];
  });
}

__global__ void brighten(char* image, size_t pitch, int width) {
  int* row = reinterpret_cast<int*>(image + blockIdx.x * pitch);
  if (threadIdx.x < width) row[threadIdx.x] += 1;
}
CASE(pitched_rows) {
  auto host = numbers(37 * 5), back = host;
  char* image;
  size_t pitch, row = 37 * sizeof(int);
  cudaMallocPitch(&image, &pitch, row, 5);
  cudaMemcpy2D(image, pitch, host.data(), row, row, 5, cudaMemcpyHostToDevice);
  brighten<<<5, 64>>>(image, pitch, 37);
  cudaMemcpy2D(back.data(), row, image, pitch, row, 5, cudaMemcpyDeviceToHost);
  cudaFree(image);
  return matches(back, [&](int i) { return host[i] + 1; });
}

__device__ int tally[4];
__constant__ int steps[4];
__global__ void count_steps(int* managed) {
  managed[threadIdx.x] += 1;
  atomicAdd(&tally[threadIdx.x % 4], steps[threadIdx.x % 4]);
}
CASE(managed_and_static_memory) {
  int* managed;
  cudaMallocManaged(&managed, 64 * sizeof(int));
  std::iota(managed, managed + 64, 0);
  std::vector<int> host{1, 2, 3, 4};
  cudaMemcpyToSymbol(steps, host.data(), 16);
  count_steps<<<1, 64>>>(managed);
  cudaMemcpyFromSymbol(host.data(), tally, 16);
  bool ok = finish() && managed[63] == 64;
  cudaFree(managed);
  return ok && matches(host, [](int i) { return 16 * (i + 1); });
}

__global__ void add_index(int* data) { data[threadIdx.x] += threadIdx.x; }
CASE(free_null_and_reallocate) {
  Buffer<int> out(64);
  int* scratch = nullptr;
  for (int round = 1; round <= 3; ++round) {
    cudaFree(scratch);
    cudaMalloc(&scratch, round * 256);
    cudaMemset(scratch, 0, round * 256);
    add_index<<<1, 64 * round>>>(scratch);
    cudaMemcpy(out, scratch + 64 * (round - 1), 256, cudaMemcpyDeviceToDevice);
  }
  cudaFree(scratch);
  add_index<<<1, 64>>>(out);
  return matches(out.all(), [](int i) { return 128 + 2 * i; });
}
