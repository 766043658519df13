#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void scale(double* a, size_t n) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    while (i < n) {
        a[i] *= 2.0;
        i += size_t(gridDim.x) * blockDim.x;
    }
}

template <typename Work>
void phase(const char* name, double bytes, cudaStream_t s, Work work) {
    cudaDeviceSynchronize();
    auto t0 = std::chrono::steady_clock::now();
    work();
    cudaStreamSynchronize(s);
    double t = std::chrono::duration<double>(std::chrono::steady_clock::now() - t0).count();
    printf("%10s | %.3e s | %.3e B/s\n", name, t, bytes / t);
}

int main(int argc, char** argv) {
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    cudaStream_t s1, s2;
    cudaStreamCreate(&s1);
    cudaStreamCreate(&s2);
    double *h, *d;
    cudaMallocHost(&h, bytes);
    cudaMalloc(&d, bytes);
    for (size_t i = 0; i < n; i++) h[i] = 0.5 + i % 3;

    phase("copy up", bytes, s1, [&] { cudaMemcpyAsync(d, h, bytes, cudaMemcpyHostToDevice, s1); });
    phase("compute", 2.0 * bytes * reps, s1, [&] {
        for (int r = 0; r < reps; r++) scale<<<blocks, threads, 0, s2>>>(d, n);
    });
    phase("copy down", bytes, s1, [&] { cudaMemcpyAsync(h, d, bytes, cudaMemcpyDeviceToHost, s1); });
    cudaFree(d);
    cudaFreeHost(h);
}
