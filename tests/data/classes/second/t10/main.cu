#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#define LOG(...) do { fputs("[info] ", stderr); fprintf(stderr, __VA_ARGS__); fputc('\n', stderr); } while (0)
#define CU(x) do { cudaError_t e_ = (x); if (e_) { LOG("%s: %s", #x, cudaGetErrorName(e_)); exit(3); } } while (0)
#define GRID_LOOP(i, n) for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < (n); i += (size_t)blockDim.x * gridDim.x)

__global__ void update(double *p, size_t n) { GRID_LOOP(i, n) p[i] *= 2.; }
__global__ void sanity(const double *p, size_t n, double f) { GRID_LOOP(i, n) assert(p[i] == f * (double)(i & 7)); }

static cudaEvent_t e0, e1;
static void tic() { CU(cudaEventRecord(e0)); }
static void toc(const char *what, double bytes) {
  float ms;
  CU(cudaEventRecord(e1));
  CU(cudaEventSynchronize(e1));
  CU(cudaEventElapsedTime(&ms, e0, e1));
  LOG("%s finished after %.4fms (%.5gGB/sec)", what, ms, bytes / ms / 1e6);
}

int main(int argc, char **argv) {
  if (argc != 5) { LOG("usage: N REPS BLOCKS THREADS"); return 1; }
  size_t n = atoll(argv[1]), bytes = n * sizeof(double);
  int reps = atoi(argv[2]), nb = atoi(argv[3]), nt = atoi(argv[4]);
  double *h, *d;
  CU(cudaHostAlloc(&h, bytes, cudaHostAllocDefault));
  CU(cudaMalloc(&d, bytes));
  CU(cudaEventCreate(&e0));
  CU(cudaEventCreate(&e1));
  for (size_t i = 0; i < n; ++i) h[i] = i & 7;

  tic();
  CU(cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice));
  toc("HostToDev", bytes);
  CU(cudaDeviceSynchronize());

  tic();
  for (int r = 0; r < reps; ++r) update<<<nb, nt>>>(d, n);
  toc("Execution", 2.0 * bytes * reps);

  sanity<<<nb, nt>>>(d, n, ldexp(1.0, reps));
  CU(cudaDeviceSynchronize());

  tic();
  CU(cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost));
  toc("DevToHost", bytes);
  CU(cudaFree(d));
  CU(cudaFreeHost(h));
}
