#include "inputs.hpp"

void matmul(const float* a, const float* b, float* c, int m, int n, int k);

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t m = harness.argument("m");
  const size_t n = harness.argument("n");
  const size_t k = harness.argument("k");
  size_t most = 1;
  while (k * (most + 1) * (most + 1) <= kExactUpTo) ++most;
  warpmark::Array<float> result = harness.poisoned<float>(m * n);
  const warpmark::DeviceArray<float> a(exact_values(harness, m * k, most));
  const warpmark::DeviceArray<float> b(exact_values(harness, k * n, most));
  const warpmark::DeviceArray<float> c(result);
  matmul(a.data(), b.data(), c.data(), static_cast<int>(m), static_cast<int>(n),
         static_cast<int>(k));
  report_result(harness, "c", c, result);
}
