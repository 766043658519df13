#include <cuda_fp16.h>
#include <mma.h>

// Your kernels go here.

// Sets c to a times b, where a is m x k, b is k x n and c is m x n. All three lie in device memory,
// row by row, and c does not start as 0. Each of m, n and k is a multiple of 128.
void hgemm(const half* a, const half* b, float* c, int m, int n, int k) {
  // Choose a grid and a block, and launch.
}
