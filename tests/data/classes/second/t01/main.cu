#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>
using namespace std::chrono;

__global__ void scale(double *a, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) a[i] *= 2.0;
}

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), nb = atoi(argv[3]), nt = atoi(argv[4]);
    std::vector<double> h(n, 1.0);
    double *d;
    cudaMalloc(&d, bytes);

    auto s = steady_clock::now();
    cudaMemcpy(d, h.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    double up = duration<double>(steady_clock::now() - s).count();

    // warm-up
    for (int r = 0; r < 2; r++) scale<<<nb, nt>>>(d, n);

    s = steady_clock::now();
    for (int r = 0; r < reps; r++) scale<<<nb, nt>>>(d, n);
    cudaDeviceSynchronize();
    double run = duration<double>(steady_clock::now() - s).count();

    s = steady_clock::now();
    cudaMemcpy(h.data(), d, bytes, cudaMemcpyDeviceToHost);
    double down = duration<double>(steady_clock::now() - s).count();

    printf("{\n  \"seconds\": [%g, %g, %g],\n", up, run, down);
    printf("  \"GBps\": [%g, %g, %g]\n}\n", bytes / up / 1e9, 2.0 * bytes * reps / run / 1e9, bytes / down / 1e9);
    cudaFree(d);
}
