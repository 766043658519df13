constexpr int kThreads = 256;

// Each thread adds two elements, the block adds its threads in a tree, and one atomic adds the
// block to the total.
__global__ void add_blocks(const float* in, float* sum, int n) {
  __shared__ float partial[kThreads];
  const int t = threadIdx.x;
  const int i = 2 * kThreads * blockIdx.x + t;
  partial[t] = (i < n ? in[i] : 0) + (i + kThreads < n ? in[i + kThreads] : 0);

  // The threads that go on are neighbours, so whole warps drop out and no bank is used twice.
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) atomicAdd(sum, partial[0]);
}

void reduce(const float* in, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  add_blocks<<<(n + 2 * kThreads - 1) / (2 * kThreads), kThreads>>>(in, sum, n);
}
