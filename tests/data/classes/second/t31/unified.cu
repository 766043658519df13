#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

__global__ void grow(double *u, size_t n) {
    size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = id; i < n; i += (size_t)blockDim.x * gridDim.x) u[i] = u[i] + u[i];
}

static double lap() {
    static auto last = std::chrono::steady_clock::now();
    cudaDeviceSynchronize();
    auto now = std::chrono::steady_clock::now();
    double s = std::chrono::duration<double>(now - last).count();
    last = now;
    return s;
}

int main(int argc, char **argv) {
    if (argc != 5) { puts("size reps blocks threads"); return 1; }
    size_t n = strtoul(argv[1], nullptr, 10), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    double *u;
    if (cudaMallocManaged(&u, bytes) != cudaSuccess) return 2;
    for (size_t i = 0; i < n; i++) u[i] = i % 100;
    cudaMemLocation gpu{}, cpu{};
    gpu.type = cudaMemLocationTypeDevice;
    cudaGetDevice(&gpu.id);
    cpu.type = cudaMemLocationTypeHost;

    lap();
    cudaMemPrefetchAsync(u, bytes, gpu, 0);
    double tin = lap();
    for (int r = 0; r < reps; r++) grow<<<blocks, threads>>>(u, n);
    double tk = lap();
    cudaMemPrefetchAsync(u, bytes, cpu, 0);
    double tout = lap();

    size_t wrong = 0;
    double f = pow(2, reps);
    for (size_t i = 0; i < n; i++) wrong += u[i] != f * (i % 100);
    puts("| section | ms | GB/s |\n|---|---|---|");
    printf("| prefetch to GPU | %.4f | %.4g |\n", tin * 1e3, bytes / tin / 1e9);
    printf("| kernel | %.4f | %.4g |\n", tk * 1e3, 2.0 * reps * bytes / tk / 1e9);
    printf("| prefetch to CPU | %.4f | %.4g |\n", tout * 1e3, bytes / tout / 1e9);
    printf("\n%zu wrong\n", wrong);
    cudaFree(u);
}
