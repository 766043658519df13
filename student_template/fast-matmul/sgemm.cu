// This product is right, and slow. Make it fast.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

// Sets c to a times b, where a is m x k, b is k x n and c is m x n. All three lie in device memory,
// row by row, and c does not start as 0.
void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3((m + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
}
