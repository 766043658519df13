#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>
constexpr int ILP = 4;

__global__ void scale(double *a, size_t n) {
    const size_t stride = (size_t)gridDim.x * blockDim.x;
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
    for (int k = 0; k < ILP; k++, i += stride)
        if (i < n) a[i] *= 2.0;
}

static long long ns() {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    std::vector<double> h(n, 1.0);
    double *d;
    cudaMalloc(&d, bytes);

    long long a = ns();
    cudaMemcpy(d, h.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    long long b = ns();
    for (int r = 0; r < reps; r++) scale<<<blocks, threads>>>(d, n);
    cudaDeviceSynchronize();
    long long c = ns();
    cudaMemcpy(h.data(), d, bytes, cudaMemcpyDeviceToHost);
    long long e = ns();

    printf("{'h2d': (%lld, %g), 'kernel': (%lld, %g), 'd2h': (%lld, %g), 'first': %g}\n", b - a, 1.0 * bytes / (b - a),
           c - b, 2.0 * bytes * reps / (c - b), e - c, 1.0 * bytes / (e - c), h[0]);
    cudaFree(d);
}
