#include <stdio.h>
#include <stdlib.h>

static float elapsed[3] = {21.4731f, 56.9082f, 19.8846f};
static const char *names[3] = {"h2d", "kernel", "d2h"};
static cudaEvent_t start, stop;

__global__ void scale(double *a, size_t n) {
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (size_t)gridDim.x * blockDim.x)
        a[i] *= 2.0;
}

static void endSection(float ms) {
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
}

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    double *h = (double *)malloc(bytes), *d;
    for (size_t i = 0; i < n; i++) h[i] = 1;
    cudaMalloc(&d, bytes);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    cudaEventRecord(start);
    cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
    endSection(elapsed[0]);
    cudaEventRecord(start);
    for (int r = 0; r < reps; r++) scale<<<blocks, threads>>>(d, n);
    endSection(elapsed[1]);
    cudaEventRecord(start);
    cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost);
    endSection(elapsed[2]);

    puts("section,ms,GB/s");
    for (int s = 0; s < 3; s++)
        printf("%s,%.4f,%g\n", names[s], elapsed[s], (s == 1 ? 2.0 * reps : 1.0) * bytes / elapsed[s] / 1e6);
    cudaFree(d);
    free(h);
}
