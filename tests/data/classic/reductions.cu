// The steps by which a sum and a histogram are made faster.
#include "timing.cuh"

constexpr int kThreads = 256;

template <class T>
__global__ void atomic_each(const T* in, T* sum, int n) {
  if (thread_index() < n) atomicAdd(sum, in[thread_index()]);
}

__global__ void in_global_memory(float* data, float* sums, int n) {
  float* part = data + blockIdx.x * blockDim.x;
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = part[0];
}

__device__ float sum_of_warp(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
  return value;
}

enum Way { kModulo, kIndexed, kHalving, kTwoLoads, kLastWarp };

template <Way kWay>
__global__ void tree(const float* in, float* sums, int n) {
  extern __shared__ float part[];
  const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x * (kWay >= kTwoLoads ? 2 : 1) + t;
  part[t] = i < n ? in[i] : 0;
  if (kWay >= kTwoLoads && i + blockDim.x < n) part[t] += in[i + blockDim.x];
  __syncthreads();
  if (kWay <= kIndexed) {
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
      const unsigned place = kWay == kModulo ? t : 2 * step * t;
      if (kWay == kModulo ? t % (2 * step) == 0 : place < blockDim.x)
        part[place] += part[place + step];
      __syncthreads();
    }
  } else {
    for (unsigned step = blockDim.x / 2; step > (kWay == kLastWarp ? 16 : 0); step /= 2) {
      if (t < step) part[t] += part[t + step];
      __syncthreads();
    }
  }
  if (t >= 32) return;
  const float sum = kWay == kLastWarp ? sum_of_warp(part[t]) : part[0];
  if (t == 0) sums[blockIdx.x] = sum;
}

__global__ void atomic_each_warp(const float* in, float* sum, int n) {
  const float own = sum_of_warp(thread_index() < n ? in[thread_index()] : 0);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, own);
}

__global__ void shared_atomic(const float* in, float* sum, int n) {
  __shared__ float own;
  if (threadIdx.x == 0) own = 0;
  __syncthreads();
  atomicAdd(&own, in[thread_index()]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(sum, own);
}

__device__ float total(float value) { return value; }
__device__ float total(float4 value) { return value.x + value.y + value.z + value.w; }

template <class T>
__global__ void shuffled(const T* in, float* sum, int n) {
  __shared__ float of_warps[32];
  float own = 0;
  for (int i = thread_index(); i < n; i += thread_count()) own += total(in[i]);
  own = sum_of_warp(own);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  own = sum_of_warp(threadIdx.x < blockDim.x / 32 ? of_warps[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(sum, own);
}

void sums(int n) {
  ladder = "sum " + std::to_string(n / M) + "M";
  float *in = random_floats(n), *out = random_floats(n / 64);
  const auto step = [&](const char* name, auto kernel, int blocks, int threads = kThreads) {
    measure(name, [&] { kernel<<<blocks, threads, 4 * threads>>>(in, out, n); });
  };
  const int blocks = n / kThreads;
  if (n <= 4 * M) {
    step("atomics", atomic_each<float>, blocks);
    measure("whole atomics", [&] { atomic_each<<<blocks, kThreads>>>((int*)in, (int*)out, n); });
    step("shared atomics", shared_atomic, blocks);
    step("modulo 1024", tree<kModulo>, n / 1024, 1024);
    step("halving 1024", tree<kHalving>, n / 1024, 1024);
    step("halving 64", tree<kHalving>, n / 64, 64);
  }
  step("an atomic a warp", atomic_each_warp, blocks);
  step("modulo", tree<kModulo>, blocks);
  step("indexed", tree<kIndexed>, blocks);
  step("halving", tree<kHalving>, blocks);
  step("two loads", tree<kTwoLoads>, blocks / 2);
  step("last warp", tree<kLastWarp>, blocks / 2);
  step("shuffles", shuffled<float>, blocks);
  step("grid stride 128", shuffled<float>, 128);
  step("grid stride", shuffled<float>, 1024);
  measure("float4", [&] { shuffled<<<1024, kThreads>>>((float4*)in, out, n / 4); });
  step("global memory", in_global_memory, blocks);
}

template <class T>
__global__ void global_bins(const T* in, unsigned* bins, int n, int count, int copies) {
  for (int i = thread_index(); i < n; i += thread_count())
    atomicAdd(&bins[(blockIdx.x & copies - 1) * count + in[i]], 1);
}

enum Counting { kInterleaved, kContiguous, kAggregated, kByWarp };

template <class T, Counting kWay>
__global__ void shared_bins(const T* in, unsigned* bins, int n, int count, int) {
  extern __shared__ unsigned own[];
  const int all = kWay == kByWarp ? count * blockDim.x / 32 : count;
  for (int i = threadIdx.x; i < all; i += blockDim.x) own[i] = 0;
  __syncthreads();
  if (kWay == kContiguous) {
    const int each = n / thread_count();
    for (int i = thread_index() * each; i < (thread_index() + 1) * each; ++i)
      atomicAdd(&own[in[i]], 1);
  } else if (kWay == kAggregated) {
    unsigned run = 0, last = 0;
    for (int i = thread_index(); i < n; i += thread_count()) {
      if (in[i] != last && run > 0) atomicAdd(&own[last], run), run = 0;
      last = in[i], ++run;
    }
    atomicAdd(&own[last], run);
  } else {
    unsigned* mine = own + (kWay == kByWarp ? threadIdx.x / 32 * count : 0);
    for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&mine[in[i]], 1);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < all; i += blockDim.x)
    if (own[i] > 0) atomicAdd(&bins[kWay == kByWarp ? i % count : i], own[i]);
}

template <class T, class F>
void histograms(const char* name, int count, F value) {
  constexpr int n = 4 * M;
  ladder = name;
  const T* in = filled<T>(n, value);
  unsigned* bins = (unsigned*)random_floats(32 * count);
  const auto step = [&](const char* name, auto kernel, int blocks, int copies = 1) {
    measure(name, [&] {
      kernel<<<blocks, kThreads, 4 * count * std::min(copies, 8) * (count <= 256 || copies == 1)>>>(
          in, bins, n, count, copies);
    });
  };
  step("global", global_bins<T>, n / kThreads);
  step("32 copies", global_bins<T>, n / kThreads, 32);
  step("shared", shared_bins<T, kInterleaved>, n / kThreads);
  step("contiguous", shared_bins<T, kContiguous>, 512);
  step("interleaved", shared_bins<T, kInterleaved>, 512);
  step("aggregated", shared_bins<T, kAggregated>, 512);
  if (count <= 256) step("by warp", shared_bins<T, kByWarp>, 512, 8);
}

int main(int argc, char** argv) {
  start(argc, argv);
  sums(4 * M);
  sums(16 * M);
  histograms<unsigned char>("256 bins", 256, [](unsigned r) { return r >> 16; });
  histograms<unsigned char>("7 bins", 7, [](unsigned r) { return (r >> 8) % 7; });
  histograms<unsigned char>("one common bin", 256,
                            [](unsigned r) { return r >> 21 ? 200 : r >> 8 & 255; });
  histograms<int>("4096 bins", 4096, [](unsigned r) { return r >> 12; });
}
