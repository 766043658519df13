#include <chrono>
#include <iostream>
#include <utility>
#include <vector>

__device__ size_t globalId() { return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ size_t gridSize() { return static_cast<size_t>(gridDim.x) * blockDim.x; }

__global__ void stream(size_t nx, const double *__restrict__ src, double *__restrict__ dest) {
    for (size_t i = globalId(); i < nx; i += gridSize())
        dest[i] = 2 * src[i];
}

void printStats(const char *title, std::chrono::duration<double> elapsed, size_t nx, size_t nIt, size_t perCell) {
    std::cout << title << "\n  elapsed time:  " << 1e3 * elapsed.count() << " ms\n"
              << "  per iteration: " << 1e3 * elapsed.count() / nIt << " ms\n"
              << "  MLUP/s:        " << 1e-6 * nx * nIt / elapsed.count() << "\n"
              << "  bandwidth:     " << 1e-9 * perCell * nx * nIt / elapsed.count() << " GB/s\n";
}

int main(int argc, char *argv[]) {
    if (argc < 5) return 1;
    size_t nx = std::stoul(argv[1]), nIt = std::stoul(argv[2]);
    unsigned numBlocks = std::stoul(argv[3]), blockSize = std::stoul(argv[4]);
    std::vector<double> field(nx);
    for (size_t i = 0; i < nx; ++i) field[i] = (double)i;
    double *src, *dest;
    cudaMalloc(&src, sizeof(double) * nx);
    cudaMalloc(&dest, sizeof(double) * nx);

    auto start = std::chrono::steady_clock::now();
    cudaMemcpy(src, field.data(), sizeof(double) * nx, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    printStats("H2D", std::chrono::steady_clock::now() - start, nx, 1, 8);

    start = std::chrono::steady_clock::now();
    for (size_t it = 0; it < nIt; ++it) {
        stream<<<numBlocks, blockSize>>>(nx, src, dest);
        std::swap(src, dest);
    }
    cudaDeviceSynchronize();
    printStats("Stream", std::chrono::steady_clock::now() - start, nx, nIt, 16);

    start = std::chrono::steady_clock::now();
    cudaMemcpy(field.data(), src, sizeof(double) * nx, cudaMemcpyDeviceToHost);
    printStats("D2H", std::chrono::steady_clock::now() - start, nx, 1, 8);
    cudaFree(src);
    cudaFree(dest);
}
