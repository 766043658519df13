#include "blur.hpp"

__global__ void mean_of_neighbours(const unsigned char* in, unsigned char* out, int width,
                                   int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0;
  int count = 0;
  for (int row = max(y - 1, 0); row <= min(y + 1, height - 1); ++row) {
    for (int column = max(x - 1, 0); column <= min(x + 1, width - 1); ++column) {
      sum += in[row * width + column];
      ++count;
    }
  }
  out[y * width + x] = (sum + count / 2) / count;
}

void blur(const unsigned char* in, unsigned char* out, int width, int height) {
  const int bytes = width * height;
  unsigned char* both = nullptr;
  cudaMalloc(&both, 2 * bytes);
  cudaMemcpy(both, in, bytes, cudaMemcpyHostToDevice);
  const dim3 blocks((width + 15) / 16, (height + 15) / 16);
  mean_of_neighbours<<<blocks, dim3(16, 16)>>>(both, both + bytes, width, height);
  cudaMemcpy(out, both + bytes, bytes, cudaMemcpyDeviceToHost);
  cudaFree(both);
}
