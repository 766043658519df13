#include <chrono>
#include <iostream>
#include <vector>

struct Options {
    size_t n;
    int reps;
    dim3 grid, block;
    explicit Options(char** v)
        : n(std::stoull(v[1])), reps(std::stoi(v[2])), grid(std::stoi(v[3])), block((std::stoi(v[4]) + 31) & ~31) {}
};

__global__ void scale(double* p, size_t n) {
    const size_t all = size_t(gridDim.x) * blockDim.x;
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += all) p[i] *= 2;
}

int main(int argc, char** argv) {
    if (argc != 5) return 1;
    const Options o(argv);
    const size_t bytes = o.n * sizeof(double);
    std::vector<double> h(o.n, 0.75);
    double* d;
    cudaMalloc(&d, bytes);
    auto tick = [] { cudaDeviceSynchronize(); return std::chrono::steady_clock::now(); };

    auto a = tick();
    cudaMemcpy(d, h.data(), bytes, cudaMemcpyHostToDevice);
    auto b = tick();
    for (int r = 0; r < o.reps; ++r) scale<<<o.grid, o.block>>>(d, o.n);
    auto c = tick();
    cudaMemcpy(h.data(), d, bytes, cudaMemcpyDeviceToHost);
    auto e = tick();

    double up = (b - a).count(), run = (c - b).count(), down = (e - c).count();
    std::cout << "blocks, threads, up (ns), up (GB/s), run (ns), run (GB/s), down (ns), down (GB/s)\n"
              << argv[3] << ", " << argv[4] << ", " << up << ", " << bytes / up << ", " << run << ", "
              << 2.0 * bytes * o.reps / run << ", " << down << ", " << bytes / down << "\n";
    cudaFree(d);
}
