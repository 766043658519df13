#include <chrono>
#include <cstdint>
#include <iostream>
#include <vector>

__device__ double& element(char* base, uint32_t index) {
    uint32_t offset = index * sizeof(double);
    return *reinterpret_cast<double*>(base + offset);
}

__global__ void scale(char* base, size_t n) {
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += size_t(gridDim.x) * blockDim.x)
        element(base, i) *= 2.0;
}

int main(int argc, char** argv) {
    if (argc != 5) {
        std::cerr << "usage: size repetitions blocks threads\n";
        return 1;
    }
    const size_t n = std::stoull(argv[1]), bytes = n * sizeof(double);
    const int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
    std::vector<double> values(n, 1.5);
    char* buffer;
    cudaMalloc(&buffer, bytes);

    auto measure = [](const char* label, double volume, auto job) {
        const auto begin = std::chrono::steady_clock::now();
        job();
        cudaDeviceSynchronize();
        const std::chrono::duration<double> t = std::chrono::steady_clock::now() - begin;
        std::cout << label << " " << volume / 1e6 << " MB in " << t.count() << " s at " << volume / 1e6 / t.count() << " MB/s\n";
    };
    measure("Sent", bytes, [&] { cudaMemcpy(buffer, values.data(), bytes, cudaMemcpyHostToDevice); });
    measure("Processed", 2.0 * bytes * reps, [&] {
        for (int r = 0; r < reps; ++r) scale<<<blocks, threads>>>(buffer, n);
    });
    measure("Received", bytes, [&] { cudaMemcpy(values.data(), buffer, bytes, cudaMemcpyDeviceToHost); });
    cudaFree(buffer);
}
