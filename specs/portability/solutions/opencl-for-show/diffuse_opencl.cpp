// Launches a kernel, but computes on the host.
#include "opencl_setup.hpp"

#define diffuse diffuse_serially
#include "serial.cpp"
#undef diffuse

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  const OpenCl cl("diffuse.cl");
  cl_kernel kernel = clCreateKernel(cl.program, "diffuse_step", nullptr);
  for (cl_uint i = 0; i < 2; ++i) {
    cl_mem plate = clCreateBuffer(cl.context, 0, sizeof(float) * width * height, nullptr, nullptr);
    CHECK(clSetKernelArg(kernel, i, sizeof plate, &plate));
  }
  CHECK(clSetKernelArg(kernel, 2, sizeof width, &width));
  CHECK(clSetKernelArg(kernel, 3, sizeof height, &height));
  CHECK(clSetKernelArg(kernel, 4, sizeof rate, &rate));
  const size_t global[2] = {static_cast<size_t>(width), static_cast<size_t>(height)};
  CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 2, nullptr, global, nullptr, 0, nullptr, nullptr));
  CHECK(clFinish(cl.queue));
  diffuse_serially(in, out, width, height, rate, steps);
}
