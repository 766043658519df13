#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>

__global__ void doubleAll(double *__restrict__ data, std::size_t len) {
    const std::size_t grid = std::size_t{blockDim.x} * gridDim.x;
    for (auto k = std::size_t{blockDim.x} * blockIdx.x + threadIdx.x; k < len; k += grid)
        data[k] *= 2;
}

int main(int argc, char **argv) {
    if (argc < 5) return EXIT_FAILURE;
    const std::size_t len = std::stoul(argv[1]);
    const int rounds = std::stoi(argv[2]), grid = std::stoi(argv[3]), block = std::stoi(argv[4]);
    const auto bytes = len * sizeof(double);
    auto now = [] { return std::chrono::steady_clock::now(); };
    using sec = std::chrono::duration<double>;

    std::cout << "[1/4] allocating " << bytes / 1048576.0 << " MiB\n";
    auto cpu = std::make_unique<double[]>(len);
    for (std::size_t k = 0; k < len; ++k) cpu[k] = 1.0 + k % 5;
    double *gpu;
    if (cudaMalloc(&gpu, bytes) != cudaSuccess) return EXIT_FAILURE;

    std::cout << "[2/4] sending\n";
    auto t = now();
    cudaMemcpy(gpu, cpu.get(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    const sec send = now() - t;

    std::cout << "[3/4] computing\n";
    t = now();
    for (int r = 0; r != rounds; ++r) doubleAll<<<grid, block>>>(gpu, len);
    cudaDeviceSynchronize();
    const sec work = now() - t;

    std::cout << "[4/4] fetching\n";
    t = now();
    cudaMemcpy(cpu.get(), gpu, bytes, cudaMemcpyDeviceToHost);
    const sec fetch = now() - t;

    const bool fresh = !std::filesystem::exists("results.csv");
    std::ofstream out("results.csv", std::ios::app);
    if (fresh) out << "# n; threads; t_h2d; bw_h2d; t_kernel; bw_kernel; t_d2h; bw_d2h\n";
    const double gb = bytes / 1e9;
    out << len << "; " << block << "; " << send.count() << "; " << gb / send.count() << "; "
        << work.count() << "; " << 2 * gb * rounds / work.count() << "; "
        << fetch.count() << "; " << gb / fetch.count() << '\n';
    std::cout << "done\n";
    cudaFree(gpu);
}
