#include "inputs.hpp"

void reduce(const float* in, float* sum, int n);

static void try_reduce(warpmark::Harness& harness, const char* name, size_t n) {
  warpmark::Array<float> result = harness.poisoned<float>(1);
  const warpmark::DeviceArray<float> in(exact_values(harness, n, kExactUpTo / n));
  const warpmark::DeviceArray<float> sum(result);
  reduce(in.data(), sum.data(), static_cast<int>(n));
  fetch(sum, result);
  harness.report(name, result);
}

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t n = harness.argument("n");
  try_reduce(harness, "sum", n);
  // A further call shows what the last has left behind: a counter, or memory that is too small.
  for (size_t call = 1; call < harness.argument("calls"); ++call)
    try_reduce(harness, "sum of the second call (with 3 n elements)", 3 * n);
}
