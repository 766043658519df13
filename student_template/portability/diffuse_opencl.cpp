#include "diffuse.hpp"
#include "opencl_setup.hpp"

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  // TODO: begin with `const OpenCl cl("diffuse.cl");` and clCreateKernel.
  // TODO: make two buffers, and write `in` to one.
  // TODO: for each step, set the kernel's arguments and enqueue it.
  // TODO: read the buffer that was written last into `out`, and release what you made.
}
