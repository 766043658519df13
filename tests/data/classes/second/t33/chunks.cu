#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>
static const size_t PIECE = 1u << 22;
using clk = std::chrono::steady_clock;

__global__ void dbl(double *p, size_t n)
{
    const size_t w = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += w)
        p[i] *= 2;
}

static double move_piece(double *dst, const double *src, size_t k, size_t n, cudaMemcpyKind kind)
{
    size_t off = k * PIECE, len = std::min(PIECE, n - off);
    auto s = clk::now();
    cudaMemcpy(dst + off, src + off, len * sizeof(double), kind);
    cudaDeviceSynchronize();
    return std::chrono::duration<double>(clk::now() - s).count();
}

int main(int argc, char **argv)
{
    if (argc != 5) return 1;
    size_t n = std::stoull(argv[1]), pieces = (n + PIECE - 1) / PIECE;
    int reps = std::stoi(argv[2]), nb = std::stoi(argv[3]), nt = std::stoi(argv[4]);
    std::vector<double> in(n, 0.125), out(n);
    double *d, up = 0, down = 0;
    cudaMalloc(&d, n * sizeof(double));

    for (size_t k = 0; k < pieces; k++) up += move_piece(d, in.data(), k, n, cudaMemcpyHostToDevice);
    auto s = clk::now();
    for (int r = 0; r < reps; r++) dbl<<<nb, nt>>>(d, n);
    cudaDeviceSynchronize();
    double each = std::chrono::duration<double>(clk::now() - s).count() / reps;
    for (size_t k = pieces; k-- > 0;) down += move_piece(out.data(), d, k, n, cudaMemcpyDeviceToHost);

    printf("pieces=%zu t_up=%.4e t_iter=%.4e t_down=%.4e ", pieces, up, each, down);
    printf("bw_up=%.4e bw_iter=%.4e bw_down=%.4e last=%g\n", 8.0 * n / up, 16.0 * n / each, 8.0 * n / down, out.back());
    cudaFree(d);
}
