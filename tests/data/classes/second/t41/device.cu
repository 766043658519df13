__constant__ double c_factor;

static __global__ void scale(double *a, size_t n) {
    size_t i = blockIdx.x;
    for (i = i * blockDim.x + threadIdx.x; i < n; i += (size_t)gridDim.x * blockDim.x) a[i] *= c_factor;
}

void set_factor(double f) { cudaMemcpyToSymbol(c_factor, &f, sizeof f); }
void launch(double *a, size_t n, int blocks, int threads) { scale<<<blocks, threads>>>(a, n); }
