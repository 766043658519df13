#include <cstdio>
#include <cstdlib>
#include <ctime>

__global__ void scale_pairs(double *a, size_t n)
{
    size_t step = 2 * (size_t)gridDim.x * blockDim.x;
    const volatile double *in = a;
    for (size_t i = 2 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x); i < n; i += step) {
        double x = in[i], y = in[i + 1];
        a[i] = 2 * x;
        if (i + 1 < n) a[i + 1] = 2 * y;
    }
}

static double usec()
{
    timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e6 + t.tv_nsec * 1e-3;
}

int main(int argc, char **argv)
{
    if (argc != 5) return 1;
    size_t n = atoll(argv[1]), bytes = n * sizeof(double);
    int reps = atoi(argv[2]), nb = atoi(argv[3]), nt = atoi(argv[4]);
    double *h = new double[n], *d;
    for (size_t i = 0; i < n; i++) h[i] = i % 13 + 1;
    cudaMalloc(&d, bytes);

    double t = usec();
    cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    t = usec() - t;
    fprintf(stderr, "up: %.1fus %.2fMB/s\n", t, bytes / t);
    t = usec();
    for (int r = 0; r < reps; r++) scale_pairs<<<nb, nt>>>(d, n);
    cudaDeviceSynchronize();
    t = usec() - t;
    fprintf(stderr, "scale: %.1fus %.2fMB/s\n", t, 2.0 * bytes * reps / t);
    t = usec();
    cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost);
    t = usec() - t;
    fprintf(stderr, "down: %.1fus %.2fMB/s\n", t, bytes / t);
    cudaFree(d);
    delete[] h;
}
