#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

__global__ void step(const double* in, double* out, size_t n) {
    const size_t w = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += w) out[i] = in[i] * 2.0;
}

int main(int argc, char** argv) {
    if (argc != 5) return 1;
    using T = std::chrono::steady_clock;
    using ms = std::chrono::duration<double, std::milli>;
    size_t n = std::stoul(argv[1]), bytes = n * sizeof(double);
    int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
    std::vector<double> h(n, 1.0);
    double *a, *b;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);

    auto t0 = T::now();
    cudaMemcpy(a, h.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    auto t1 = T::now();
    int done = 0;
    for (; done < reps; done += 2) {
        step<<<blocks, threads>>>(a, b, n);
        step<<<blocks, threads>>>(b, a, n);
    }
    cudaDeviceSynchronize();
    auto t2 = T::now();
    cudaMemcpy(h.data(), a, bytes, cudaMemcpyDeviceToHost);
    auto t3 = T::now();

    double u = ms(t1 - t0).count(), k = ms(t2 - t1).count(), d = ms(t3 - t2).count();
    printf("%zu;%d;%g;%g;%g;%g;%g;%g\n", n, reps, u, bytes / u / 1e6, k, 2.0 * bytes * done / k / 1e6, d, bytes / d / 1e6);
    cudaFree(a);
    cudaFree(b);
}
