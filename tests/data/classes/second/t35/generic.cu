#include <chrono>
#include <iostream>
#include <vector>

template <typename T = double>
__global__ void double_elements(T* a, size_t n) {
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += size_t(gridDim.x) * blockDim.x)
        a[i] *= T(2);
}

template <typename T = double>
void benchmark(T initial, size_t n, int reps, int blocks, int threads) {
    std::vector<T> host(n, initial);
    const size_t bytes = n * sizeof(T);
    T* dev;
    cudaMalloc(&dev, bytes);
    std::chrono::steady_clock::time_point t[4];

    t[0] = std::chrono::steady_clock::now();
    cudaMemcpy(dev, host.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    t[1] = std::chrono::steady_clock::now();
    for (int r = 0; r < reps; ++r) double_elements<<<blocks, threads>>>(dev, n);
    cudaDeviceSynchronize();
    t[2] = std::chrono::steady_clock::now();
    cudaMemcpy(host.data(), dev, bytes, cudaMemcpyDeviceToHost);
    t[3] = std::chrono::steady_clock::now();

    const char* label[] = {"write", "double", "read"};
    for (int k = 0; k < 3; ++k) {
        double s = std::chrono::duration<double>(t[k + 1] - t[k]).count();
        std::cout << label[k] << ".time " << s << "\n"
                  << label[k] << ".bw " << (k == 1 ? 2.0 * reps : 1.0) * bytes / s / 1e9 << "\n";
    }
    cudaFree(dev);
}

int main(int argc, char** argv) {
    if (argc != 5) return 1;
    benchmark(1.0f, std::stoul(argv[1]), std::stoi(argv[2]), std::stoi(argv[3]), std::stoi(argv[4]));
}
