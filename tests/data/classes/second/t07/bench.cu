#include <stdio.h>
#include <stdlib.h>

__global__ void doubleArray(double *arr, size_t n)
{
    size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t stride = (size_t)blockIdx.x * blockDim.x;
    for (size_t i = index; i < n; i += stride)
        arr[i] = 2.0 * arr[i];
}

int main(int argc, char **argv)
{
    if (argc != 5) return 1;
    size_t n = atol(argv[1]), size = n * sizeof(double);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    double *arr = (double *)malloc(size), *d_arr;
    for (size_t i = 0; i < n; i++) arr[i] = 1.0;
    cudaMalloc(&d_arr, size);
    cudaEvent_t ev[4];
    for (int i = 0; i < 4; i++) cudaEventCreate(&ev[i]);

    cudaEventRecord(ev[0]);
    cudaMemcpy(d_arr, arr, size, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    cudaEventRecord(ev[1]);
    for (int r = 0; r < reps; r++) doubleArray<<<blocks, threads>>>(d_arr, n);
    cudaEventRecord(ev[2]);
    cudaMemcpy(arr, d_arr, size, cudaMemcpyDeviceToHost);
    cudaEventRecord(ev[3]);
    cudaDeviceSynchronize();

    const char *name[] = {"H2D", "GPU", "D2H"};
    for (int i = 0; i < 3; i++) {
        float ms;
        cudaEventElapsedTime(&ms, ev[i], ev[i + 1]);
        printf("%s=%fms,%fGB/s\n", name[i], ms, (i == 1 ? 2.0 * reps : 1.0) * size / ms / 1e6);
    }
    cudaFree(d_arr);
    free(arr);
}
