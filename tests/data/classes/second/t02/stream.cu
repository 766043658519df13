#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__global__ void twice(double *a, size_t n)
{
    size_t i = threadIdx.x + (size_t)blockIdx.x * blockDim.x;
    for (; i < n; i += (size_t)gridDim.x * blockDim.x)
        a[i] = 2.0 * a[i];
}

static double stamp(void)
{
    struct timespec ts;
    clock_gettime(CLOCK_MONOTONIC_RAW, &ts);
    return ts.tv_sec + 1e-9 * ts.tv_nsec;
}

int main(int argc, char **argv)
{
    if (argc < 5) return 1;
    size_t n = strtoull(argv[1], 0, 10);
    int it = atoi(argv[2]), nb = atoi(argv[3]), nt = atoi(argv[4]);
    size_t sz = n * sizeof(double);
    double *h = (double *)malloc(sz), *d;
    for (size_t i = 0; i < n; i++) h[i] = 0.25 * (i % 17);
    cudaMalloc(&d, sz);

    double a = stamp();
    cudaMemcpy(d, h, sz, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    double b = stamp();
    for (int k = 0; k < it; k++) twice<<<nb, nt>>>(d, n);
    cudaDeviceSynchronize();
    double c = stamp();
    cudaMemcpy(h, d, sz, cudaMemcpyDeviceToHost);
    double e = stamp();

    /* plot.sh cuts these by position */
    printf("%g %g\n", c - b, 2e-9 * sz * it / (c - b));
    printf("%g %g\n", e - c, 1e-9 * sz / (e - c));
    printf("%g %g\n", b - a, 1e-9 * sz / (b - a));
    cudaFree(d);
    free(h);
    return 0;
}
