#include <sycl/sycl.hpp>

#include "diffuse.hpp"

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  // TODO: make a sycl::queue for the default device.
  // TODO: hold two plates in buffers, or in memory from sycl::malloc_device.
  // TODO: submit a parallel_for for each step.
  // TODO: see to it that `out` is complete when this function returns.
}
