#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>
constexpr double DRAM_PEAK = 696, PCIE_PEAK = 31.5;

__global__ void scale(double *a, size_t n) {
    for (size_t i = threadIdx.x + size_t(blockDim.x) * blockIdx.x; i < n; i += size_t(blockDim.x) * gridDim.x)
        a[i] *= 2.0;
}

__global__ void checksum(const double *a, size_t n, double *sum) {
    double s = 0;
    for (size_t i = threadIdx.x + size_t(blockDim.x) * blockIdx.x; i < n; i += size_t(blockDim.x) * gridDim.x)
        s += a[i];
    for (int o = 16; o; o >>= 1) s += __shfl_down_sync(0xffffffff, s, o);
    if (threadIdx.x % 32 == 0) atomicAdd(sum, s);
}

double wall() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]);
    int reps = atoi(argv[2]), nb = atoi(argv[3]), nt = atoi(argv[4]);
    double begin = wall(), gb = 8e-9 * n, *d, *dsum, sum;
    std::vector<double> h(n, 1);
    cudaMalloc(&d, 8 * n);
    cudaMalloc(&dsum, 8);

    double t0 = wall();
    cudaMemcpy(d, h.data(), 8 * n, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    double t1 = wall();
    for (int r = 0; r < reps; r++) scale<<<nb, nt>>>(d, n);
    cudaDeviceSynchronize();
    double t2 = wall();
    cudaMemcpy(h.data(), d, 8 * n, cudaMemcpyDeviceToHost);
    double t3 = wall();

    cudaMemset(dsum, 0, 8);
    checksum<<<84, 128>>>(d, n, dsum);
    cudaMemcpy(&sum, dsum, 8, cudaMemcpyDeviceToHost);

    double up = gb / (t1 - t0), k = 2 * gb * reps / (t2 - t1), dn = gb / (t3 - t2);
    printf("setup                      %g s\n", t0 - begin);
    printf("compute with transfers     %g s  %g GB/s\n", t3 - t0, 2 * gb * reps / (t3 - t0));
    printf("compute without transfers  %g s  %g GB/s (%.1f%% of peak)  %g GFLOP/s\n", t2 - t1, k, 100 * k / DRAM_PEAK, k / 16);
    printf("host to device             %g s  %g GB/s (%.1f%% of peak)\n", t1 - t0, up, 100 * up / PCIE_PEAK);
    printf("device to host             %g s  %g GB/s (%.1f%% of peak)\n", t3 - t2, dn, 100 * dn / PCIE_PEAK);
    printf("mean value %g\n", sum / n);
    cudaFree(d);
    cudaFree(dsum);
}
