#include <cstdio>
#include <cstdlib>
enum { UP_A, UP_B, RUN_A, RUN_B, DOWN_A, DOWN_B, COUNT };
cudaEvent_t ev[COUNT];

__global__ void scale(double *a, size_t n) {
    for (size_t i = threadIdx.x + (size_t)blockIdx.x * blockDim.x; i < n; i += (size_t)gridDim.x * blockDim.x)
        a[i] += a[i];
}

void result(const char *name, int first, double bytes) {
    float ms = 0;
    cudaEventElapsedTime(&ms, ev[first], ev[first + 1]);
    printf("[%s]\ntime_ms = %.5f\nbandwidth_gbs = %.5g\n\n", name, ms, bytes * 1e-6 / ms);
}

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    double *h, *d;
    cudaMallocHost(&h, bytes);
    cudaMalloc(&d, bytes);
    for (size_t i = 0; i < n; i++) h[i] = 3;
    for (auto &e : ev) cudaEventCreate(&e);

    cudaEventRecord(ev[UP_A]);
    cudaMemcpyAsync(d, h, bytes, cudaMemcpyHostToDevice);
    cudaEventRecord(ev[UP_B]);
    cudaDeviceSynchronize();
    cudaEventRecord(ev[RUN_A]);
    for (int r = 0; r < reps; r++) scale<<<blocks, threads>>>(d, n);
    cudaEventRecord(ev[DOWN_A]);
    cudaMemcpyAsync(h, d, bytes, cudaMemcpyDeviceToHost);
    cudaEventRecord(ev[DOWN_B]);
    cudaEventRecord(ev[RUN_B]);
    cudaDeviceSynchronize();

    result("upload", UP_A, bytes);
    result("compute", RUN_A, 2.0 * bytes * reps);
    result("download", DOWN_A, bytes);
    cudaFree(d);
    cudaFreeHost(h);
}
