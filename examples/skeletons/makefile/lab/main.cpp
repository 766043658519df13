#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
#include <warpmark/measured.hpp>

#include "src/render.hpp"

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fputs("Usage: render few|many SIZE SEED OUTPUT.ppm\n", stderr);
    return 1;
  }
  const int count = std::strcmp(argv[1], "many") == 0 ? 128 : 16;
  const int size = std::atoi(argv[2]);
  std::srand(std::atoi(argv[3]));
  const auto share = [] { return static_cast<float>(std::rand() % 1000) / 1000; };
  std::vector<Lamp> lamps(count);
  for (Lamp& lamp : lamps) lamp = {share(), share(), (2 + share()) / count};

  std::vector<float> light(size * size);
  Lamp* device_lamps = nullptr;
  float* device_light = nullptr;
  cudaMalloc(&device_lamps, count * sizeof(Lamp));
  cudaMalloc(&device_light, light.size() * sizeof(float));
  cudaMemcpy(device_lamps, lamps.data(), count * sizeof(Lamp), cudaMemcpyHostToDevice);
  cudaMemset(device_light, 0, light.size() * sizeof(float));

  warpmark::begin_section();
  render(device_lamps, count, device_light, size);
  warpmark::end_section();

  cudaMemcpy(light.data(), device_light, light.size() * sizeof(float), cudaMemcpyDeviceToHost);
  std::FILE* file = std::fopen(argv[4], "wb");
  std::fprintf(file, "P6\n%d %d\n255\n", size, size);
  for (const float value : light) {
    for (const float gain : {800.0F, 500.0F, 200.0F})
      std::fputc(static_cast<int>(std::clamp(gain * value, 0.0F, 255.0F)), file);
  }
  std::fclose(file);
}
