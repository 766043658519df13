#include "../scan.cu"
#include "try.cuh"

int main(int argc, char** argv) {
  const int n = size_given(argc, argv, 1, "N");
  Floats in(n), out(n);
  scan(in.device, out.device, n);
  float total = 0;
  return out.compare("out", [&](int i) { return total += in.host[i]; });
}
