#include <chrono>
#include <iostream>
#include <numeric>

__global__ void scale(double* a, size_t n)
{
    size_t start = blockIdx.x * static_cast<size_t>(blockDim.x) + threadIdx.x;
    for (size_t i = start; i < n; i += gridDim.x * static_cast<size_t>(blockDim.x)) a[i] *= 2.0;
}

int main(int argc, char** argv)
{
    if (argc != 5) return 1;
    using clock = std::chrono::steady_clock;
    size_t n = std::stoul(argv[1]), bytes = n * sizeof(double);
    int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
    double* a;
    cudaMallocManaged(&a, bytes);
    std::iota(a, a + n, 1.0);
    cudaMemLocation where{cudaMemLocationTypeDevice, 0};

    auto t0 = clock::now();
    cudaMemPrefetchAsync(a, bytes, where, 0);
    cudaDeviceSynchronize();
    auto t1 = clock::now();
    for (int r = 0; r < reps; ++r) scale<<<blocks, threads>>>(a, n);
    cudaDeviceSynchronize();
    auto t2 = clock::now();
    volatile double sum = std::accumulate(a, a + n, 0.0);
    auto t3 = clock::now();

    auto print = [](const char* tag, std::chrono::duration<double> d, double b) {
        std::cout << "<" << tag << " seconds=\"" << d.count() << "\" gbs=\"" << b / d.count() / 1e9 << "\"/>\n";
    };
    print("h2d", t1 - t0, bytes);
    print("kernel", t2 - t1, 2.0 * bytes * reps);
    print("d2h", t3 - t2, bytes);
    std::cout << "<sum>" << sum << "</sum>\n";
    cudaFree(a);
}
