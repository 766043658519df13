constexpr int kThreads = 256;
constexpr int kWarp = 32;

// Hillis and Steele's scan, over the lanes of a warp.
__device__ float scan_warp(float value) {
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const float before = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % kWarp >= distance) value += before;
  }
  return value;
}

// Scans each block's elements by themselves, and notes their total. `in` may be `out`.
__global__ void scan_blocks(const float* in, float* out, float* totals, int n) {
  __shared__ float warp_totals[kThreads / kWarp];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  const int warp = threadIdx.x / kWarp;

  float value = scan_warp(i < n ? in[i] : 0);
  if (threadIdx.x % kWarp == kWarp - 1) warp_totals[warp] = value;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) value += warp_totals[earlier];

  if (i < n) out[i] = value;
  if (threadIdx.x == kThreads - 1) totals[blockIdx.x] = value;
}

__global__ void add_earlier_blocks(float* out, const float* scanned_totals, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += scanned_totals[blockIdx.x - 1];
}

void scan(const float* in, float* out, int n) {
  const int blocks = (n + kThreads - 1) / kThreads;
  float* totals;
  cudaMalloc(&totals, blocks * sizeof(float));
  scan_blocks<<<blocks, kThreads>>>(in, out, totals, n);
  if (blocks > 1) {
    scan(totals, totals, blocks);
    add_earlier_blocks<<<blocks, kThreads>>>(out, totals, n);
  }
  cudaFree(totals);
}
