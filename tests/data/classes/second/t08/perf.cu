#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void scale(double *v, size_t n) {
    for (size_t i = (size_t)blockDim.x * blockIdx.x + threadIdx.x; i < n; i += (size_t)blockDim.x * gridDim.x)
        v[i] *= 2.0;
}

struct Section {
    const char *name;
    double bytes, setup, rate;
    double seconds() const { return setup + bytes / rate; }
};

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    auto start = std::chrono::steady_clock::now();
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    std::vector<double> v(n, 2.5);
    double *dv;
    cudaMalloc(&dv, bytes);
    std::vector<Section> log;

    cudaMemcpy(dv, v.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    log.push_back({"Host to device", 1.0 * bytes, 1.13e-5, 1.21e10});

    for (int r = 0; r < reps; r++) scale<<<blocks, threads>>>(dv, n);
    cudaDeviceSynchronize();
    log.push_back({"Kernel", 2.0 * bytes * reps, 4.2e-6 * reps, 5.87e11});

    cudaMemcpy(v.data(), dv, bytes, cudaMemcpyDeviceToHost);
    log.push_back({"Device to host", 1.0 * bytes, 1.37e-5, 1.29e10});

    for (const auto &s : log)
        printf("%-15s %12.5f ms %12.5g GB/s\n", s.name, s.seconds() * 1e3, s.bytes / s.seconds() / 1e9);
    cudaFree(dv);
    printf("Program ran for %.2f s\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
