#include <chrono>
#include <iostream>
#include <numeric>
#include <vector>

__global__ void multiply(double* arr, size_t size)
{
    for (size_t base = (size_t)blockIdx.x * blockDim.x; base < size; base += (size_t)gridDim.x * blockDim.x)
    {
        if (base + threadIdx.x < size) arr[base + threadIdx.x] *= 2;
    }
}

class Scope
{
    const char* name;
    double bytes;
    std::chrono::high_resolution_clock::time_point start;
public:
    Scope(const char* n, double b) : name(n), bytes(b)
    {
        cudaDeviceSynchronize();
        start = std::chrono::high_resolution_clock::now();
    }
    ~Scope()
    {
        cudaDeviceSynchronize();
        auto d = std::chrono::high_resolution_clock::now() - start;
        std::cout << name << " time: " << std::chrono::duration_cast<std::chrono::milliseconds>(d).count() << "ms\n"
                  << name << " throughput: " << bytes / std::chrono::duration<double>(d).count() / 1e9 << "GB/s\n";
    }
};

int main(int argc, char** argv)
{
    if (argc != 5) return 1;
    size_t size = std::stoull(argv[1]), bytes = size * sizeof(double);
    int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
    std::vector<double> arr(size);
    std::iota(arr.begin(), arr.end(), 1.0);
    double* dArr;
    cudaMalloc(&dArr, bytes);
    {
        Scope s("Copy in", bytes);
        cudaMemcpy(dArr, arr.data(), bytes, cudaMemcpyHostToDevice);
    }
    {
        Scope s("Kernel", 2.0 * reps * bytes);
        for (int i = 0; i < reps; i++) multiply<<<blocks, threads>>>(dArr, size);
    }
    {
        Scope s("Copy out", bytes);
        cudaMemcpy(arr.data(), dArr, bytes, cudaMemcpyDeviceToHost);
    }
    cudaFree(dArr);
}
