#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cstdint>
#include <cstdio>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_select.cuh>
#include <vector>

// Thrust and CUB, on enough elements for several blocks to work together.

constexpr int kCount = 30'011;
constexpr int kThreads = 128;
using Vector = thrust::device_vector<int>;

struct Scatter {
  __device__ int operator()(int i) const { return i * 7919 % 10'007 - 3000; }
};

struct IsOdd {
  __device__ bool operator()(int x) const { return x % 2 != 0; }
};

struct ByLastDigit {
  __device__ bool operator()(int a, int b) const { return (a & 15) < (b & 15); }
};

__global__ void within_blocks(const int* in, int* out) {
  using Sort = cub::BlockRadixSort<int, kThreads, 2>;
  using Scan = cub::BlockScan<int, kThreads>;
  using Reduce = cub::BlockReduce<int, kThreads>;
  __shared__ Sort::TempStorage sorting;
  __shared__ Scan::TempStorage scanning;
  __shared__ Reduce::TempStorage reducing;
  const int first = 2 * (blockIdx.x * kThreads + threadIdx.x);
  int items[2] = {in[first], in[first + 1]};
  Sort(sorting).Sort(items);
  Scan(scanning).ExclusiveSum(items, items);
  const int sum = Reduce(reducing).Sum(items);
  out[first] = threadIdx.x == 0 ? sum : items[0];
  out[first + 1] = items[1];
}

static int* raw(Vector& vector) { return thrust::raw_pointer_cast(vector.data()); }

static void print(const char* name, Vector& vector, size_t count) {
  std::vector<int> values(count);
  const cudaError_t error =
      cudaMemcpy(values.data(), raw(vector), count * sizeof(int), cudaMemcpyDeviceToHost);
  uint64_t digest = 0;
  for (const int value : values) digest = (digest ^ digest >> 29 ^ value) * 0x9E3779B97F4A7C15 + 1;
  std::printf("%s: error %d, %zu values, the last %d, digest %016lx\n", name, error, count,
              values.back(), digest);
}

// CUB's functions first tell how much scratch memory they need.
template <class Call>
static void with_scratch(Call call) {
  size_t bytes = 0;
  call(nullptr, bytes);
  Vector scratch(bytes / sizeof(int) + 1);
  call(raw(scratch), bytes);
}

int main() {
  Vector in(kCount);
  Vector out(kCount);
  const thrust::counting_iterator<int> zero(0);
  thrust::transform(zero, zero + kCount, in.begin(), Scatter());
  print("transform", in, kCount);
  std::printf("reduce: %d\n", thrust::reduce(in.begin(), in.end()));
  thrust::inclusive_scan(in.begin(), in.end(), out.begin());
  print("inclusive_scan", out, kCount);
  out = in;
  thrust::sort(out.begin(), out.end());
  print("radix sort", out, kCount);
  out = in;
  thrust::stable_sort(out.begin(), out.end(), ByLastDigit());
  print("merge sort", out, kCount);

  Vector selected(1);
  with_scratch([&](void* scratch, size_t& bytes) {
    cub::DeviceSelect::If(scratch, bytes, raw(in), raw(out), raw(selected), kCount, IsOdd());
  });
  print("DeviceSelect", out, selected[0]);
  with_scratch([&](void* scratch, size_t& bytes) {
    cub::DeviceHistogram::HistogramEven(scratch, bytes, raw(in), raw(out), 51, -3000, 7000, kCount);
  });
  print("DeviceHistogram", out, 50);
  within_blocks<<<3, kThreads>>>(raw(in), raw(out));
  print("within blocks", out, 6 * kThreads);
}
