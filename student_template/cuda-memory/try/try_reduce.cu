#include "../reduce.cu"
#include "try.cuh"

int main(int argc, char** argv) {
  const int n = size_given(argc, argv, 1, "N");
  Floats in(n), sum(1);
  reduce(in.device, sum.device, n);
  float total = 0;
  for (int i = 0; i < n; ++i) total += in.host[i];
  return sum.compare("sum", [&](int) { return total; });
}
