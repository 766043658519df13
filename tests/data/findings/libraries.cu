// Correct uses of CUB and Thrust.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "cases.cuh"

static std::vector<int> to_host(const thrust::device_vector<int>& device) {
  std::vector<int> host(device.size());
  thrust::copy(device.begin(), device.end(), host.begin());
  return host;
}

__global__ void block_reduce(const int* in, int* sum, int n) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  int base = blockIdx.x * 128, i = base + threadIdx.x;
  int part = Reduce(storage).Sum(i < n ? in[i] : 0, min(128, n - base));
  if (threadIdx.x == 0) atomicAdd(sum, part);
}
CASE(cub_block_reduce) {
  auto host = numbers(300);
  Buffer<int> in(host), sum(1, 0);
  block_reduce<<<3, 128>>>(in, sum, 300);
  return sum.front() == total(host);
}

__global__ void block_scan(int* data) {
  using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 128>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
  } storage;
  int items[4];
  Load(storage.load).Load(data, items);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(items, items);
  for (int k = 0; k < 4; ++k) data[threadIdx.x * 4 + k] = items[k];
}
CASE(cub_block_scan) {
  auto host = numbers(512);
  Buffer<int> data(host);
  block_scan<<<1, 128>>>(data);
  std::partial_sum(host.begin(), host.end(), host.begin());
  return data.all() == host;
}

__global__ void block_sort(int* data) {
  using Sort = cub::BlockRadixSort<int, 64, 4>;
  __shared__ Sort::TempStorage storage;
  int items[4];
  for (int k = 0; k < 4; ++k) items[k] = data[threadIdx.x * 4 + k];
  Sort(storage).Sort(items);
  for (int k = 0; k < 4; ++k) data[threadIdx.x * 4 + k] = items[k];
}
CASE(cub_block_sort) {
  auto host = numbers(256, 100000);
  Buffer<int> data(host);
  block_sort<<<1, 64>>>(data);
  std::sort(host.begin(), host.end());
  return data.all() == host;
}

__global__ void warp_primitives(const int* in, int* sums, int* scans) {
  using Reduce = cub::WarpReduce<int>;
  using Scan = cub::WarpScan<int, 16>;
  __shared__ Reduce::TempStorage reduce[2];
  __shared__ Scan::TempStorage scan[4];
  int t = threadIdx.x;
  int sum = Reduce(reduce[t / 32]).Sum(in[t]);
  if (t % 32 == 0) sums[t / 32] = sum;
  Scan(scan[t / 16]).ExclusiveSum(in[t], scans[t]);
}
CASE(cub_warp_primitives) {
  auto host = numbers(64);
  Buffer<int> in(host), sums(2), scans(64);
  warp_primitives<<<1, 64>>>(in, sums, scans);
  return total(sums.all()) == total(host) && matches(scans.all(), [&](int i) {
           return std::accumulate(host.begin() + i / 16 * 16, host.begin() + i, 0);
         });
}

CASE(cub_device_reduce) {
  auto host = numbers(30001);
  Buffer<int> in(host), sum(1);
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, in.data(), sum.data(), 30001);
  Buffer<char> storage(bytes);
  cub::DeviceReduce::Sum(storage.data(), bytes, in.data(), sum.data(), 30001);
  return sum.front() == total(host);
}

CASE(cub_device_scan) {
  auto host = numbers(30001);
  Buffer<int> in(host), out(30001);
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(nullptr, bytes, in.data(), out.data(), 30001);
  Buffer<char> storage(bytes);
  cub::DeviceScan::InclusiveSum(storage.data(), bytes, in.data(), out.data(), 30001);
  std::partial_sum(host.begin(), host.end(), host.begin());
  return out.all() == host;
}

CASE(thrust_sort) {
  auto host = numbers(20000, 1000000);
  thrust::device_vector<int> data(host);
  thrust::sort(data.begin(), data.end());
  std::sort(host.begin(), host.end());
  return to_host(data) == host;
}

CASE(thrust_reduce) {
  auto host = numbers(20000);
  thrust::device_vector<int> data(host);
  return thrust::reduce(data.begin(), data.end()) == total(host);
}

CASE(thrust_scan) {
  auto host = numbers(20000);
  thrust::device_vector<int> data(host);
  thrust::inclusive_scan(data.begin(), data.end(), data.begin());
  std::partial_sum(host.begin(), host.end(), host.begin());
  return to_host(data) == host;
}

struct IsOdd {
  __host__ __device__ bool operator()(int v) const { return v % 2; }
};
CASE(thrust_copy_if) {
  auto host = numbers(20000);
  thrust::device_vector<int> data(host), kept(host.size());
  auto end = thrust::copy_if(data.begin(), data.end(), kept.begin(), IsOdd());
  std::vector<int> expected;
  std::copy_if(host.begin(), host.end(), std::back_inserter(expected), IsOdd());
  auto got = to_host(kept);
  got.resize(end - kept.begin());
  return got == expected;
}
