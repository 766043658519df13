#include "render.hpp"

__global__ void shine(const Lamp* lamps, int count, float* light, int size) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size * size;
       i += gridDim.x * blockDim.x) {
    const float x = static_cast<float>(i % size) / size;
    const float y = static_cast<float>(i / size) / size;
    float sum = 0;
    for (int k = 0; k < count; ++k) {
      const float dx = x - lamps[k].x;
      const float dy = y - lamps[k].y;
      sum += __fdividef(lamps[k].power, 1 + 100 * (dx * dx + dy * dy));
    }
    light[i] = sum;
  }
}

void render(const Lamp* lamps, int count, float* light, int size) {
  shine<<<(size * size + 255) / 256, 256>>>(lamps, count, light, size);
}
