#include <chrono>
#include <cstdlib>
#include <iostream>

__global__ void scale(double *a, long n)
{
    for (long i = (long)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += (long)gridDim.x * blockDim.x)
        a[i] *= 2.0;
}

static void say(const char *what, std::chrono::steady_clock::time_point since, double bytes)
{
    std::chrono::duration<double> t = std::chrono::steady_clock::now() - since;
    std::cout << "=== " << what << " ===\nTime [s]: " << t.count() << "\nBW [GB/s]: " << bytes / t.count() / 1e9 << std::endl;
}

int main(int argc, char **argv)
{
    if (argc != 5) return 1;
    long n = atol(argv[1]);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), threads = atoi(argv[4]);
    size_t bytes = n * sizeof(double);
    double *a = (double *)malloc(bytes), *b;
    cudaMalloc(&b, bytes);
    for (long i = 0; i < n; i++) a[i] = i;

    auto t = std::chrono::steady_clock::now();
    cudaMemcpy(b, a, bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    say("Host to GPU", t, bytes);
    t = std::chrono::steady_clock::now();
    for (int r = 0; r < reps; r++) scale<<<blocks, threads>>>(b, n);
    cudaDeviceSynchronize();
    say("Compute", t, 2.0 * bytes * reps);
    t = std::chrono::steady_clock::now();
    cudaMemcpy(a, b, bytes, cudaMemcpyDeviceToHost);
    say("GPU to host", t, bytes);

    free(a);
    free(b);
    return 0;
}
