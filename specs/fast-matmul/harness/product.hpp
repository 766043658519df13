#pragma once

#include <warpmark/device_array.hpp>
#include <warpmark/harness.hpp>

/// Calls a product of factors of type T once, and times it.
template <class T>
void try_product(int argc, char** argv,
                 void (*product)(const T*, const T*, float*, int, int, int)) {
  warpmark::Harness harness(argc, argv);
  const size_t m = harness.argument("m");
  const size_t n = harness.argument("n");
  const size_t k = harness.argument("k");
  const auto factor = [&](size_t count) {
    warpmark::Array<T> values(count);
    for (T& value : values) value = T(harness.between<float>(-1, 1));
    return values;
  };
  const warpmark::DeviceArray<T> a(factor(m * k));
  const warpmark::DeviceArray<T> b(factor(k * n));
  warpmark::Array<float> result = harness.poisoned<float>(m * n);
  const warpmark::DeviceArray<float> c(result);
  warpmark::begin_section();
  product(a.data(), b.data(), c.data(), static_cast<int>(m), static_cast<int>(n),
          static_cast<int>(k));
  warpmark::end_section();
  warpmark::expect_success(cudaDeviceSynchronize());
  c.download(result);
  harness.report("c", result);
}
