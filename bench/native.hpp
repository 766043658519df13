#pragma once

#include <cstddef>

/// The work of kernels.cu, as plain loops on all cores.
namespace native {

void doubling(void* data, void* unused, size_t n);
void doubling_floats(void* data, void* unused, size_t n);
void square(void* input, void* output, size_t n);
void sums(void* input, void* output, size_t n);
void stencil(void* input, void* output, size_t n);
void histogram(void* input, void* output, size_t n);

}  // namespace native
