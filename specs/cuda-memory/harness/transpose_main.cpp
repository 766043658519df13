#include "inputs.hpp"

void transpose(const float* in, float* out, int rows, int columns);

constexpr size_t kMostForSecondCall = size_t{1} << 14;

static void try_transpose(warpmark::Harness& harness, const char* name, size_t rows,
                          size_t columns) {
  warpmark::Array<float> result = harness.poisoned<float>(rows * columns);
  const warpmark::DeviceArray<float> in(exact_values(harness, rows * columns, kExactUpTo));
  const warpmark::DeviceArray<float> out(result);
  transpose(in.data(), out.data(), static_cast<int>(rows), static_cast<int>(columns));
  fetch(out, result);
  harness.report(name, result);
}

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t rows = harness.argument("rows");
  const size_t columns = harness.argument("columns");
  try_transpose(harness, "out", rows, columns);
  // A second call shows what the first has left behind: a counter, or memory that is too small.
  if (rows * columns <= kMostForSecondCall)
    try_transpose(harness, "out of a second call (with 3 times the rows)", 3 * rows, columns);
}
