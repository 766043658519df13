// Kernels that launch kernels.
#include "timing.cuh"

__global__ void child(float* data) { data[thread_index()] += 1; }

__global__ void parent(float* data, int each, int blocks, int way) {
  const cudaStream_t stream = way == 0   ? nullptr
                              : way == 1 ? cudaStreamFireAndForget
                                         : cudaStreamTailLaunch;
  for (int i = 0; i < each; ++i)
    child<<<blocks, 128, 0, stream>>>(data + (thread_index() * each + i) * blocks * 128);
}

__global__ void descend(int left) {
  if (left > 0) descend<<<1, 1>>>(left - 1);
}

int main(int argc, char** argv) {
  start(argc, argv);
  float* data = random_floats(8 * M);
  ladder = "children";
  const auto step = [&](const char* name, int blocks, int threads, int each, int size, int way) {
    measure(name, [&] { parent<<<blocks, threads>>>(data, each, size, way); });
  };
  step("none", 1, 1, 0, 1, 0);
  step("one", 1, 1, 1, 1, 0);
  step("a large one", 1, 1, 1, 32768, 0);
  step("64 in a row", 1, 1, 64, 1, 0);
  step("64 of one block", 1, 64, 1, 1, 0);
  step("64 forgotten", 1, 64, 1, 1, 1);
  step("64 tails", 1, 1, 64, 1, 2);
  step("64 of 64 blocks", 64, 1, 1, 1, 0);
  step("1024 of 1024 blocks", 1024, 1, 1, 1, 0);
  step("1024 of 32 blocks", 32, 32, 1, 8, 0);
  measure("20 generations", [&] { descend<<<1, 1>>>(20); });
}
