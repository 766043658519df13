#include "../matmul.cu"
#include "try.cuh"

int main(int argc, char** argv) {
  const int m = size_given(argc, argv, 1, "M N K");
  const int n = size_given(argc, argv, 2, "M N K");
  const int k = size_given(argc, argv, 3, "M N K");
  Floats a(m * k), b(k * n), c(m * n);
  matmul(a.device, b.device, c.device, m, n, k);
  return c.compare("c", [&](int i) {
    float total = 0;
    for (int j = 0; j < k; ++j) total += a.host[i / n * k + j] * b.host[j * n + i % n];
    return total;
  });
}
