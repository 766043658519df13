// Hillis and Steele's scan over the whole array, with one launch a step.
__global__ void step(const float* from, float* to, int n, int distance) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

void scan(const float* in, float* out, int n) {
  float* spare;
  cudaMalloc(&spare, 2 * n * sizeof(float));
  for (int distance = 1; in != out; distance *= 2) {
    float* to = 2 * distance >= n ? out : in == spare ? spare + n : spare;
    step<<<(n + 255) / 256, 256>>>(in, to, n, distance);
    in = to;
  }
  cudaFree(spare);
}
