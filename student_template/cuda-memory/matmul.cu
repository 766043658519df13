// Your kernels go here.

// Sets c to a times b, where a is m x k, b is k x n and c is m x n. All three lie in device memory,
// row by row, and c does not start as 0.
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // Choose a grid and a block, and launch.
}
