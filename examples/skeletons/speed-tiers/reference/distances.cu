/// Neighbouring threads then read neighbouring words.
__global__ void transpose(int n, int d, const float* points, float* columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * d) columns[i] = points[i % n * d + i / n];
}

__global__ void measure(int n, int d, const float* columns, float* result) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n * n; i += gridDim.x * blockDim.x) {
    float sum = 0;
    for (int k = 0; k < d; ++k) {
      const float difference = columns[k * n + i / n] - columns[k * n + i % n];
      sum += difference * difference;
    }
    result[i] = sqrtf(sum);
  }
}

void distances(int n, int d, const float* points, float* result) {
  float* rows = nullptr;
  cudaMalloc(&rows, (2 * n * d + n * n) * sizeof(float));
  float* columns = rows + n * d;
  float* all_pairs = columns + n * d;
  cudaMemcpy(rows, points, n * d * sizeof(float), cudaMemcpyHostToDevice);
  transpose<<<(n * d + 255) / 256, 256>>>(n, d, rows, columns);
  measure<<<(n * n + 127) / 128, 128>>>(n, d, columns, all_pairs);
  cudaMemcpy(result, all_pairs, n * n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(rows);
}
