#include <chrono>
#include <iostream>
#include <vector>

__global__ void twice(double* x, long n) {
  for (long i = (long)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (long)gridDim.x * blockDim.x)
    x[i] *= 2;
}

template <class F> double millis(F&& f) {
  auto a = std::chrono::steady_clock::now();
  f();
  cudaDeviceSynchronize();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - a).count();
}

int main(int argc, char** argv) {
  if (argc != 5) {
    std::cerr << "usage: size repetitions blocks threads\n";
    return 1;
  }
  long n = std::stol(argv[1]);
  int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
  std::vector<double> x(n);
  for (long i = 0; i < n; ++i) x[i] = 1 + i % 9;
  double* dx;
  cudaMalloc(&dx, n * 8);
  const int parts = n < 4 ? 1 : 4;
  const long part = n / parts;

  double a = millis([&] { cudaMemcpy(dx, x.data(), n * 8, cudaMemcpyHostToDevice); });
  double b = millis([&] { for (int r = 0; r < reps; ++r) twice<<<blocks, threads>>>(dx, n); });
  double c = millis([&] {
    for (int p = 0; p < parts; ++p)
      cudaMemcpy(&x[p * part], dx + p * part, part * 8, cudaMemcpyDeviceToHost);
  });

  std::cout << a << "\t" << 8e-6 * n / a << "\n"
            << b << "\t" << 16e-6 * n * reps / b << "\n"
            << c << "\t" << 8e-6 * part * parts / c << "\n";
  cudaFree(dx);
}
