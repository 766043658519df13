#include <cuda_runtime.h>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

// grid-stride loop
void scaleKernel(double *a, size_t n, size_t id, size_t total) {
    for (size_t i = id; i < n; i += total) a[i] *= 2.0;
}

void launch(double *a, size_t n, int blocks, int threads) {
    size_t total = (size_t)blocks * threads;
    for (size_t id = 0; id < total && id < n; id++) scaleKernel(a, n, id, total);
}

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    std::vector<double> a(n, 1.0), back(n);
    double *d;
    cudaMalloc(&d, bytes);

    double t0 = now();
    cudaMemcpy(d, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    double t1 = now();
    for (int r = 0; r < reps; r++) launch(a.data(), n, blocks, threads);
    cudaDeviceSynchronize();
    double t2 = now();
    cudaMemcpy(back.data(), d, bytes, cudaMemcpyDeviceToHost);
    double t3 = now();

    printf("H2D %g s %g GB/s\n", t1 - t0, bytes / (t1 - t0) / 1e9);
    printf("scaleKernel<<<%d,%d>>> %g s %g GB/s\n", blocks, threads, t2 - t1, 2.0 * bytes * reps / (t2 - t1) / 1e9);
    printf("D2H %g s %g GB/s\n", t3 - t2, bytes / (t3 - t2) / 1e9);
    cudaFree(d);
}
