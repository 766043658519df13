#include <curand_kernel.h>

#include "threads.cuh"

// cuRAND's device functions. Normal values pass through approximate instructions, so they are
// rounded to whole numbers of sixteenths.

// clang-format off
template <class State>
__global__ void draw(Reporter out) {
  State state;
  curand_init(1234, blockIdx.x * kThreads + threadIdx.x, threadIdx.x % 5, &state);
  VALUE(curand(&state)) VALUE(curand_uniform(&state)) VALUE(curand_uniform_double(&state))
  VALUE(int(curand_normal(&state) * 16)) VALUE(int(curand_normal_double(&state) * 16))
  VALUE(int(curand_log_normal(&state, 0, 1) * 16)) VALUE(curand_poisson(&state, 4))
  skipahead(1000ULL, &state);
  VALUE(curand(&state))
}
// clang-format on

int main(int argc, char**) {
  run(argc > 1, draw<curandState>);
  run(argc > 1, draw<curandStatePhilox4_32_10_t>);
  run(argc > 1, draw<curandStateMRG32k3a>);
}
