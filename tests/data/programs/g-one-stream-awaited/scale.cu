#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#define CHECK(call)                                                                       \
  do {                                                                                    \
    const cudaError_t error = (call);                                                     \
    if (error != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(error)); \
      std::exit(EXIT_FAILURE);                                                            \
    }                                                                                     \
  } while (false)

__global__ void twice(double* a, size_t n) {
  const size_t stride = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += stride) a[i] *= 2.0;
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void report(const char* what, double seconds, double moved) {
  std::printf("%-9s %.6f ms  %.6g GB/s\n", what, seconds * 1e3, moved / seconds / 1e9);
}

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fprintf(stderr, "usage: %s SIZE REPETITIONS BLOCKS THREADS\n", argv[0]);
    return EXIT_FAILURE;
  }
  const size_t size = std::strtoull(argv[1], nullptr, 10);
  const int repetitions = std::atoi(argv[2]);
  const int blocks = std::atoi(argv[3]);
  const int threads = std::atoi(argv[4]);
  const size_t bytes = size * sizeof(double);

  double *host, *device;
  CHECK(cudaHostAlloc(&host, bytes, cudaHostAllocDefault));
  CHECK(cudaMalloc(&device, bytes));
  std::fill_n(host, size, 1.0);
  cudaStream_t stream[2];
  for (auto& s : stream) CHECK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
  const size_t from[2] = {0, size / 2}, count[2] = {size / 2, size - size / 2};

  double t = now();
  for (int h = 0; h < 2; ++h)
    CHECK(cudaMemcpyAsync(device + from[h], host + from[h], count[h] * sizeof(double),
                          cudaMemcpyHostToDevice, stream[h]));
  CHECK(cudaDeviceSynchronize());
  const double up = now() - t;

  t = now();
  for (int r = 0; r < repetitions; ++r) twice<<<blocks, threads>>>(device, size);
  CHECK(cudaDeviceSynchronize());
  const double work = now() - t;

  t = now();
  for (int h = 0; h < 2; ++h)
    CHECK(cudaMemcpyAsync(host + from[h], device + from[h], count[h] * sizeof(double),
                          cudaMemcpyDeviceToHost, stream[h]));
  CHECK(cudaStreamSynchronize(stream[1]));  // the last half
  const double down = now() - t;

  report("upload", up, bytes);
  report("compute", work, 2.0 * bytes * repetitions);
  report("download", down, bytes);

  CHECK(cudaDeviceSynchronize());
  for (auto s : stream) CHECK(cudaStreamDestroy(s));
  CHECK(cudaFree(device));
  CHECK(cudaFreeHost(host));
}
