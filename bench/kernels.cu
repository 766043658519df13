// Each takes an input, an output and a size.
constexpr int kTile = 16;
constexpr int kThreads = 256;

template <class T>
__device__ void double_each(T* a, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) a[i] *= 2;
}

extern "C" __global__ void doubling(double* a, double* /*unused*/, size_t n) { double_each(a, n); }
extern "C" __global__ void doubling_floats(float* a, float* /*unused*/, size_t n) {
  double_each(a, n);
}

extern "C" __global__ void tiled_square(const float* a, float* square, size_t size) {
  __shared__ float left[kTile][kTile];
  __shared__ float right[kTile][kTile];
  const int n = size;
  const int row = blockIdx.y * kTile + threadIdx.y;
  const int column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int tile = 0; tile < n; tile += kTile) {
    left[threadIdx.y][threadIdx.x] = a[row * n + tile + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = a[(tile + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  square[row * n + column] = sum;
}

extern "C" __global__ void tree_sums(const float* a, float* sums, size_t /*n*/) {
  __shared__ float partial[kThreads];
  partial[threadIdx.x] = a[blockIdx.x * kThreads + threadIdx.x];
  __syncthreads();
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

extern "C" __global__ void stencil(const float* a, float* b, size_t size) {
  const int n = size;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  const int i = y * n + x;
  b[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

extern "C" __global__ void histogram(const unsigned* values, unsigned* bins, size_t n) {
  __shared__ unsigned own[kThreads];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads)
    atomicAdd(&own[values[i] % kThreads], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
