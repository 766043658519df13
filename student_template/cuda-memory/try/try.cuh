// What the four programs in this folder share. Each calls one of your functions, and compares its
// result with a loop on the host. They are yours to change, and are not marked.
#include <cstdio>
#include <cstdlib>

inline int size_given(int argc, char** argv, int position, const char* names) {
  if (position < argc && std::atoi(argv[position]) > 0) return std::atoi(argv[position]);
  std::fprintf(stderr, "Give the sizes: %s\n", names);
  std::exit(EXIT_FAILURE);
}

// Floats on the host, and a copy of them on the device.
struct Floats {
  // Small multiples of a quarter, whose sums are exact in any order. In a result they are garbage.
  explicit Floats(int size) : count(size), host(new float[size]) {
    for (int i = 0; i < count; ++i) host[i] = (std::rand() % 12 - 3) / 4.0f;
    cudaMalloc(&device, count * sizeof(float));
    cudaMemcpy(device, host, count * sizeof(float), cudaMemcpyHostToDevice);
  }
  Floats(const Floats&) = delete;
  ~Floats() {
    cudaFree(device);
    delete[] host;
  }

  // Fetches the device's values, and holds each in turn against expected(index).
  template <class Expected>
  int compare(const char* name, Expected expected) {
    cudaMemcpy(host, device, count * sizeof(float), cudaMemcpyDeviceToHost);
    const cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) std::printf("CUDA error: %s\n", cudaGetErrorString(error));
    for (int i = 0; i < count; ++i) {
      const float right = expected(i);
      if (host[i] == right) continue;
      std::printf("Wrong: %s[%d] is %.9g, and should be %.9g.\n", name, i, host[i], right);
      return EXIT_FAILURE;
    }
    std::printf("Right.\n");
    return EXIT_SUCCESS;
  }

  int count;
  float* host;
  float* device = nullptr;
};
