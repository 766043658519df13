#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
using namespace std::chrono;

__global__ void times2(double *a, int64_t n) {
    int64_t tid = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    int64_t all = (int64_t)gridDim.x * blockDim.x;
    for (int64_t i = n - 1 - tid; i >= 0; i -= all) a[i] *= 2.0;
}

std::string pretty(int64_t v) {
    std::string s = std::to_string(v);
    for (int p = (int)s.size() - 3; p > 0; p -= 3) s.insert(p, ",");
    return s;
}

void line(const char *label, nanoseconds d, double bytes) {
    printf("%-8s %12s μs %22s B/s\n", label, pretty(duration_cast<microseconds>(d).count()).c_str(),
           pretty((int64_t)(bytes / duration<double>(d).count())).c_str());
}

int main(int argc, char **argv) {
    if (argc != 5) return 64;
    int64_t n = atoll(argv[1]);
    int reps = atoi(argv[2]), blocks = atoi(argv[3]), tpb = atoi(argv[4]);
    size_t bytes = sizeof(double) * n, pages = (bytes + 4095) / 4096 * 4096;
    double *h = (double *)aligned_alloc(4096, pages), *d;
    for (int64_t i = 0; i < n; i++) h[i] = -1.5 + i % 11;
    cudaHostRegister(h, pages, cudaHostRegisterDefault);
    cudaMalloc(&d, bytes);

    auto t0 = steady_clock::now();
    cudaMemcpyAsync(d, h, bytes, cudaMemcpyHostToDevice);
    cudaStreamSynchronize(0);
    auto t1 = steady_clock::now();
    for (int r = 0; r < reps; r++) times2<<<blocks, tpb>>>(d, n);
    cudaStreamSynchronize(0);
    auto t2 = steady_clock::now();
    cudaMemcpyAsync(h, d, bytes, cudaMemcpyDeviceToHost);
    cudaStreamSynchronize(0);
    auto t3 = steady_clock::now();

    printf("%s doubles (%s bytes)\n", pretty(n).c_str(), pretty(bytes).c_str());
    line("H->D", t1 - t0, bytes);
    line("compute", t2 - t1, 2.0 * bytes * reps);
    line("D->H", t3 - t2, bytes);
    cudaHostUnregister(h);
    free(h);
    cudaFree(d);
}
