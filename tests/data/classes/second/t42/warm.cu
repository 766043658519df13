#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void mul2(double* a, long long n) {
    for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (long long)blockDim.x * gridDim.x)
        a[i] *= 2;
}

static double us() {
    static const auto origin = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - origin).count();
}

int main(int argc, char** argv) {
    if (argc != 5) return 1;
    long long n = atoll(argv[1]);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    size_t bytes = n * sizeof(double);
    std::vector<double> a(n, 1.0);
    double* d;
    cudaFree(0);
    cudaMalloc(&d, bytes);

    // wake up the link, load the module, raise the clocks
    cudaMemcpy(d, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(a.data(), d, bytes, cudaMemcpyDeviceToHost);
    mul2<<<1, 1>>>(d, 0);
    cudaDeviceSynchronize();
    double w = us();
    for (int i = 0; i < 3; i++) mul2<<<336, 512>>>(d, n);
    cudaDeviceSynchronize();
    printf("warm-up (discarded): %.1f us\n", us() - w);

    double t0 = us();
    cudaMemcpy(d, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    double t1 = us();
    for (int i = 0; i < reps; i++) mul2<<<blocks, threads>>>(d, n);
    cudaDeviceSynchronize();
    double t2 = us();
    cudaMemcpy(a.data(), d, bytes, cudaMemcpyDeviceToHost);
    double t3 = us();

    printf("h2d: %.1f us -> %.2f MB/s\n", t1 - t0, bytes / (t1 - t0));
    printf("mul2: %.1f us -> %.2f MB/s\n", t2 - t1, 2.0 * bytes * reps / (t2 - t1));
    printf("d2h: %.1f us -> %.2f MB/s\n", t3 - t2, bytes / (t3 - t2));
    cudaFree(d);
}
