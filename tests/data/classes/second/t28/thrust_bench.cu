#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <chrono>
#include <cmath>
#include <iostream>

template <typename T>
__global__ void twofold(T* first, T* last) {
    const ptrdiff_t n = last - first, hop = ptrdiff_t(gridDim.x) * blockDim.x;
    for (ptrdiff_t i = ptrdiff_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += hop) first[i] *= T(2);
}

struct Watch {
    std::chrono::steady_clock::time_point t = std::chrono::steady_clock::now();
    double ms() const {
        cudaDeviceSynchronize();
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - t).count();
    }
};

int main(int argc, char** argv) {
    if (argc != 5) return 1;
    const long n = std::stol(argv[1]);
    const int reps = std::stoi(argv[2]), blocks = std::stoi(argv[3]), threads = std::stoi(argv[4]);
    thrust::host_vector<double> h(n, 1.0);
    thrust::device_vector<double> d(n);
    double* raw = thrust::raw_pointer_cast(d.data());
    cudaDeviceSynchronize();

    Watch a;
    thrust::copy(h.begin(), h.end(), d.begin());
    const double up = a.ms();
    Watch b;
    for (int r = 0; r < reps; ++r) twofold<<<blocks, threads>>>(raw, raw + n);
    const double run = b.ms();
    Watch c;
    thrust::copy(d.begin(), d.end(), h.begin());
    const double down = c.ms();

    const long good = thrust::count(d.begin(), d.end(), std::ldexp(1.0, reps));
    std::cout << good << "/" << n << " ok, sum " << thrust::reduce(d.begin(), d.end()) << "\n"
              << "ms   (up|run|down): " << up << "|" << run << "|" << down << "\n"
              << "GB/s (up|run|down): " << 8e-6 * n / up << "|" << 16e-6 * n * reps / run << "|" << 8e-6 * n / down << "\n";
    return good == n ? 0 : 1;
}
