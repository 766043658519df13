#include "../transpose.cu"
#include "try.cuh"

int main(int argc, char** argv) {
  const int rows = size_given(argc, argv, 1, "ROWS COLUMNS");
  const int columns = size_given(argc, argv, 2, "ROWS COLUMNS");
  Floats in(rows * columns), out(rows * columns);
  transpose(in.device, out.device, rows, columns);
  return out.compare("out", [&](int i) { return in.host[i % rows * columns + i / rows]; });
}
