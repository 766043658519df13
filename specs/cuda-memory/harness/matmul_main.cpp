#include "inputs.hpp"

void matmul(const float* a, const float* b, float* c, int m, int n, int k);

constexpr size_t kMostForSecondCall = size_t{1} << 19;

static void try_matmul(warpmark::Harness& harness, const char* name, size_t m, size_t n, size_t k) {
  size_t most = 1;
  while (k * (most + 1) * (most + 1) <= kExactUpTo) ++most;
  warpmark::Array<float> result = harness.poisoned<float>(m * n);
  const warpmark::DeviceArray<float> a(exact_values(harness, m * k, most));
  const warpmark::DeviceArray<float> b(exact_values(harness, k * n, most));
  const warpmark::DeviceArray<float> c(result);
  matmul(a.data(), b.data(), c.data(), static_cast<int>(m), static_cast<int>(n),
         static_cast<int>(k));
  fetch(c, result);
  harness.report(name, result);
}

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t m = harness.argument("m");
  const size_t n = harness.argument("n");
  const size_t k = harness.argument("k");
  try_matmul(harness, "c", m, n, k);
  // A second call shows what the first has left behind: a counter, or memory that is too small.
  if (m * n * k <= kMostForSecondCall)
    try_matmul(harness, "c of a second call (with 3 m rows)", 3 * m, n, k);
}
