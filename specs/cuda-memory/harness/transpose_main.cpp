#include "inputs.hpp"

void transpose(const float* in, float* out, int rows, int columns);

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t rows = harness.argument("rows");
  const size_t columns = harness.argument("columns");
  warpmark::Array<float> result = harness.poisoned<float>(rows * columns);
  const warpmark::DeviceArray<float> in(exact_values(harness, rows * columns, kExactUpTo));
  const warpmark::DeviceArray<float> out(result);
  transpose(in.data(), out.data(), static_cast<int>(rows), static_cast<int>(columns));
  report_result(harness, "out", out, result);
}
