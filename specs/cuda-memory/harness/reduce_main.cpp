#include "inputs.hpp"

void reduce(const float* in, float* sum, int n);

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t n = harness.argument("n");
  // A second call shows what the first has left behind in a counter or a __device__ variable.
  for (size_t call = 0; call < harness.argument("calls"); ++call) {
    warpmark::Array<float> result = harness.poisoned<float>(1);
    const warpmark::DeviceArray<float> in(exact_values(harness, n, kExactUpTo / n));
    const warpmark::DeviceArray<float> sum(result);
    reduce(in.data(), sum.data(), static_cast<int>(n));
    report_result(harness, call == 0 ? "sum" : "sum of the second call", sum, result);
  }
}
