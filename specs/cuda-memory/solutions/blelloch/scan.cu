// Two neighbouring elements a thread, no padding, and the totals of the blocks scanned on the host.
constexpr int kThreads = 256;
constexpr int kSpan = 2 * kThreads;

__global__ void scan_blocks(const float* in, float* out, float* totals, int n) {
  __shared__ float tree[kSpan];
  const int t = threadIdx.x;
  const int first = blockIdx.x * kSpan + 2 * t;
  // What lies beyond the end stays unwritten, and reaches no result.
  for (int j = 0; j < 2 && first + j < n; ++j) tree[2 * t + j] = in[first + j];
  const float second = tree[2 * t + 1];

  for (int gap = 1; gap < kSpan; gap *= 2) {
    __syncthreads();
    const int right = 2 * gap * (t + 1) - 1;
    if (right < kSpan) tree[right] += tree[right - gap];
  }
  if (t == 0) {
    totals[blockIdx.x] = tree[kSpan - 1];
    tree[kSpan - 1] = 0;
  }
  for (int gap = kThreads; gap > 0; gap /= 2) {
    __syncthreads();
    const int right = 2 * gap * (t + 1) - 1;
    if (right >= kSpan) continue;
    const float left = tree[right - gap];
    tree[right - gap] = tree[right];
    tree[right] += left;
  }
  __syncthreads();
  if (first < n) out[first] = tree[2 * t + 1];
  if (first + 1 < n) out[first + 1] = tree[2 * t + 1] + second;
}

__global__ void add_earlier_blocks(float* out, const float* totals, int n) {
  const int i = blockIdx.x * kSpan + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += totals[blockIdx.x - 1];
}

void scan(const float* in, float* out, int n) {
  const int blocks = (n + kSpan - 1) / kSpan;
  float* totals;
  cudaMalloc(&totals, blocks * sizeof(float));
  scan_blocks<<<blocks, kThreads>>>(in, out, totals, n);

  float* on_host = new float[blocks];
  cudaMemcpy(on_host, totals, blocks * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 1; i < blocks; ++i) on_host[i] += on_host[i - 1];
  cudaMemcpy(totals, on_host, blocks * sizeof(float), cudaMemcpyHostToDevice);
  delete[] on_host;

  add_earlier_blocks<<<blocks, kSpan>>>(out, totals, n);
  cudaFree(totals);
}
