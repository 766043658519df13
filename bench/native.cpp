#include "native.hpp"

namespace native {
namespace {

template <class T>
void double_each(T* a, size_t n) {
#pragma omp parallel for
  for (size_t i = 0; i < n; ++i) a[i] *= 2;
}

}  // namespace

void doubling(void* data, void* /*unused*/, size_t n) {
  double_each(static_cast<double*>(data), n);
}

void doubling_floats(void* data, void* /*unused*/, size_t n) {
  double_each(static_cast<float*>(data), n);
}

void square(void* input, void* output, size_t n) {
  const auto* a = static_cast<const float*>(input);
#pragma omp parallel for
  for (size_t row = 0; row < n; ++row) {
    float* const sums = static_cast<float*>(output) + row * n;
    for (size_t column = 0; column < n; ++column) sums[column] = 0;
    for (size_t k = 0; k < n; ++k) {
      const float factor = a[row * n + k];
      for (size_t column = 0; column < n; ++column) sums[column] += factor * a[k * n + column];
    }
  }
}

void sums(void* input, void* output, size_t n) {
  constexpr size_t kThreads = 256;
#pragma omp parallel for
  for (size_t block = 0; block < n / kThreads; ++block) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < kThreads; ++i)
      sum += static_cast<const float*>(input)[block * kThreads + i];
    static_cast<float*>(output)[block] = sum;
  }
}

void stencil(void* input, void* output, size_t n) {
  const auto* a = static_cast<const float*>(input);
  auto* b = static_cast<float*>(output);
#pragma omp parallel for
  for (size_t y = 1; y < n - 1; ++y) {
#pragma omp simd
    for (size_t i = y * n + 1; i < y * n + n - 1; ++i)
      b[i] = 0.2F * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
  }
}

void histogram(void* input, void* output, size_t n) {
  constexpr size_t kBins = 256;
  const auto* values = static_cast<const unsigned*>(input);
  auto* bins = static_cast<unsigned*>(output);
#pragma omp parallel for reduction(+ : bins[:kBins])
  for (size_t i = 0; i < n; ++i) ++bins[values[i] % kBins];
}

}  // namespace native
