#include "diffuse.hpp"
#include "opencl_setup.hpp"

static size_t padded(size_t size, size_t group) { return (size + group - 1) / group * group; }

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  const OpenCl cl("diffuse.cl");
  cl_int status;
  cl_kernel kernel = clCreateKernel(cl.program, "diffuse_step", &status);
  CHECK(status);
  const size_t bytes = sizeof(float) * width * height;
  cl_mem plates[2];
  for (cl_mem& plate : plates) {
    plate = clCreateBuffer(cl.context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    CHECK(status);
  }
  CHECK(clEnqueueWriteBuffer(cl.queue, plates[0], CL_TRUE, 0, bytes, in, 0, nullptr, nullptr));
  CHECK(clSetKernelArg(kernel, 2, sizeof width, &width));
  CHECK(clSetKernelArg(kernel, 3, sizeof height, &height));
  CHECK(clSetKernelArg(kernel, 4, sizeof rate, &rate));
  const size_t local[2] = {32, 8};
  const size_t global[2] = {padded(width, local[0]), padded(height, local[1])};
  for (int step = 0; step < steps; ++step) {
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &plates[step % 2]));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &plates[1 - step % 2]));
    CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 2, nullptr, global, local, 0, nullptr, nullptr));
  }
  cl_mem last = plates[steps % 2];
  CHECK(clEnqueueReadBuffer(cl.queue, last, CL_TRUE, 0, bytes, out, 0, nullptr, nullptr));
  for (cl_mem plate : plates) clReleaseMemObject(plate);
  clReleaseKernel(kernel);
}
