#include "diffuse.hpp"

__global__ void diffuse_step(const float* now, float* next, int width, int height, float rate) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int i = y * width + x;
  float value = now[i];
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
    value += rate * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * value);
  next[i] = value;
}

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  const size_t bytes = sizeof(float) * width * height;
  float* plates[2];
  cudaMalloc(&plates[0], bytes);
  cudaMalloc(&plates[1], bytes);
  cudaMemcpy(plates[0], in, bytes, cudaMemcpyHostToDevice);
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  for (int step = 0; step < steps; ++step) {
    diffuse_step<<<grid, block>>>(plates[step % 2], plates[1 - step % 2], width, height, rate);
  }
  cudaMemcpy(out, plates[steps % 2], bytes, cudaMemcpyDeviceToHost);
  cudaFree(plates[0]);
  cudaFree(plates[1]);
}
