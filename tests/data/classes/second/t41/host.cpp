#include <cuda_runtime_api.h>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

void set_factor(double f);
void launch(double *a, size_t n, int blocks, int threads);

static void row(const char *name, double bytes, const std::function<void()> &body) {
    cudaDeviceSynchronize();
    const auto a = std::chrono::steady_clock::now();
    body();
    cudaDeviceSynchronize();
    const std::chrono::duration<double> t = std::chrono::steady_clock::now() - a;
    std::printf("%s & \\SI{%.4f}{\\milli\\second} & \\SI{%.4g}{\\giga\\byte\\per\\second} \\\\\n",
                name, t.count() * 1e3, bytes / t.count() * 1e-9);
}

int main(int argc, char **argv) {
    if (argc != 5) return 1;
    const size_t n = std::atoll(argv[1]), bytes = n * sizeof(double);
    const int reps = std::atoi(argv[2]), blocks = std::atoi(argv[3]), threads = std::atoi(argv[4]);
    std::vector<double> h(n, 1.25);
    void *d;
    cudaMalloc(&d, bytes);
    set_factor(2.0);
    row("Upload", bytes, [&] { cudaMemcpy(d, h.data(), bytes, cudaMemcpyHostToDevice); });
    row("Kernel", 2.0 * bytes * reps, [&] { for (int r = 0; r < reps; ++r) launch((double *)d, n, blocks, threads); });
    row("Download", bytes, [&] { cudaMemcpy(h.data(), d, bytes, cudaMemcpyDeviceToHost); });
    cudaFree(d);
}
