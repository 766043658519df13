// The steps by which a blur and the forces between bodies are made faster.
#include "timing.cuh"

__constant__ float weights[32 * 32];

struct Picture {
  const float* in;
  float* out;
  const float* weights;
  int side, radius;
  cudaTextureObject_t texture;
};

enum Source { kGlobal, kConstant, kClamped, kTexture };

// With a radius of 0, the radius is that of the picture.
template <Source kSource, int kRadius>
__global__ void direct(Picture p) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int r = kRadius ? kRadius : p.radius;
  if (x >= p.side || y >= p.side) return;
  float sum = 0;
  for (int i = -r; i <= r; ++i) {
    for (int j = -r; j <= r; ++j) {
      const int k = (i + r) * (2 * r + 1) + j + r;
      if (kSource == kTexture) {
        sum += weights[k] * tex2D<float>(p.texture, x + j, y + i);
      } else if (kSource == kClamped) {
        sum += weights[k] *
               p.in[min(max(y + i, 0), p.side - 1) * p.side + min(max(x + j, 0), p.side - 1)];
      } else if (y + i >= 0 && y + i < p.side && x + j >= 0 && x + j < p.side) {
        sum += (kSource == kGlobal ? p.weights[k] : weights[k]) * p.in[(y + i) * p.side + x + j];
      }
    }
  }
  p.out[y * p.side + x] = sum;
}

__device__ float pixel(const Picture& p, int x, int y) {
  return x >= 0 && x < p.side && y >= 0 && y < p.side ? p.in[y * p.side + x] : 0;
}

template <int R>
__global__ void thread_per_input(Picture p) {
  __shared__ float tile[32][32];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int x = blockIdx.x * (32 - 2 * R) + tx - R, y = blockIdx.y * (32 - 2 * R) + ty - R;
  tile[ty][tx] = pixel(p, x, y);
  __syncthreads();
  if (tx < R || tx >= 32 - R || ty < R || ty >= 32 - R || x >= p.side || y >= p.side) return;
  float sum = 0;
  for (int i = 0; i <= 2 * R; ++i)
    for (int j = 0; j <= 2 * R; ++j)
      sum += weights[i * (2 * R + 1) + j] * tile[ty + i - R][tx + j - R];
  p.out[y * p.side + x] = sum;
}

template <int R, int kWidth, int kHeight, int kRows>
__global__ void thread_per_output(Picture p) {
  constexpr int kWide = kWidth + 2 * R, kHigh = kHeight * kRows + 2 * R;
  __shared__ float tile[kHigh][kWide];
  const int left = blockIdx.x * kWidth, top = blockIdx.y * kHeight * kRows;
  for (int i = threadIdx.y * kWidth + threadIdx.x; i < kWide * kHigh; i += kWidth * kHeight)
    tile[i / kWide][i % kWide] = pixel(p, left + i % kWide - R, top + i / kWide - R);
  __syncthreads();
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    float sum = 0;
    for (int i = 0; i <= 2 * R; ++i)
      for (int j = 0; j <= 2 * R; ++j)
        sum += weights[i * (2 * R + 1) + j] * tile[threadIdx.y * kRows + row + i][threadIdx.x + j];
    p.out[(top + threadIdx.y * kRows + row) * p.side + left + threadIdx.x] = sum;
  }
}

template <int R>
__global__ void cached_halo(Picture p) {
  __shared__ float tile[32][32];
  const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 32 + tx, y = blockIdx.y * 32 + ty;
  tile[ty][tx] = pixel(p, x, y);
  __syncthreads();
  float sum = 0;
  for (int i = -R; i <= R; ++i) {
    for (int j = -R; j <= R; ++j) {
      const bool is_inside = tx + j >= 0 && tx + j < 32 && ty + i >= 0 && ty + i < 32;
      sum += weights[(i + R) * (2 * R + 1) + j + R] *
             (is_inside ? tile[ty + i][tx + j] : pixel(p, x + j, y + i));
    }
  }
  p.out[y * p.side + x] = sum;
}

template <int R, bool kDown>
__global__ void one_way(Picture p) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = -R; i <= R; ++i)
    sum += weights[i + R] * pixel(p, kDown ? x : x + i, kDown ? y + i : y);
  p.out[y * p.side + x] = sum;
}

__global__ void box_of_bytes(Picture p) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0, count = 0;
  for (int i = y - p.radius; i <= y + p.radius; ++i)
    for (int j = x - p.radius; j <= x + p.radius; ++j)
      if (i >= 0 && i < p.side && j >= 0 && j < p.side)
        sum += ((const unsigned char*)p.in)[i * p.side + j], ++count;
  ((unsigned char*)p.out)[y * p.side + x] = sum / count;
}

template <int R>
void blurs(int side) {
  ladder = "blur " + std::to_string(2 * R + 1);
  Picture p{random_floats(side * side), random_floats(side * side), random_floats(K), side, R};
  cudaMemcpyToSymbol(weights, p.weights, sizeof weights, 0, cudaMemcpyDeviceToDevice);
  cudaResourceDesc memory{cudaResourceTypePitch2D};
  memory.res.pitch2D = {(void*)p.in, cudaCreateChannelDesc<float>(), size_t(side), size_t(side),
                        side * sizeof(float)};
  const cudaTextureDesc reading{{cudaAddressModeClamp, cudaAddressModeClamp}};
  cudaCreateTextureObject(&p.texture, &memory, &reading, nullptr);
  const auto step = [&](const char* name, auto kernel, dim3 block, int width = 0, int height = 0) {
    const dim3 grid((side - 1) / (width ? width : block.x) + 1,
                    (side - 1) / (height ? height : block.y) + 1);
    measure(name, [&] { kernel<<<grid, block>>>(p); });
  };
  step("loops", direct<kGlobal, 0>, {16, 16});
  step("constant loops", direct<kConstant, 0>, {16, 16});
  step("clamped loops", direct<kClamped, 0>, {32, 8});
  step("bytes", box_of_bytes, {16, 16});
  step("unrolled", direct<kGlobal, R>, {16, 16});
  step("constant", direct<kConstant, R>, {16, 16});
  step("constant 32 x 8", direct<kConstant, R>, {32, 8});
  step("clamped", direct<kClamped, R>, {32, 8});
  step("texture", direct<kTexture, R>, {16, 16});
  step("cached halo", cached_halo<R>, {32, 32});
  step("a thread an input", thread_per_input<R>, {32, 32}, 32 - 2 * R, 32 - 2 * R);
  step("tiles of 16", thread_per_output<R, 16, 16, 1>, {16, 16});
  step("tiles of 32", thread_per_output<R, 32, 32, 1>, {32, 32});
  step("four rows", thread_per_output<R, 32, 8, 4>, {32, 8}, 32, 32);
  step("across", one_way<R, false>, {32, 8});
  step("down", one_way<R, true>, {32, 8});
}

template <bool kIsFast>
__device__ void attract(float4 own, float4 other, float3& force) {
  const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z,
              square = x * x + y * y + z * z + 1e-3f;
  const float inverse = kIsFast ? rsqrtf(square) : 1 / sqrtf(square),
              pull = other.w * inverse * inverse * inverse;
  force.x += x * pull, force.y += y * pull, force.z += z * pull;
}

template <bool kIsFast, bool kIsTiled>
__global__ void forces(const float4* bodies, float3* out, int n) {
  __shared__ float4 tile[128];
  const float4 own = bodies[thread_index()];
  float3 force{};
  for (int start = 0; start < n; start += 128) {
    if (kIsTiled) tile[threadIdx.x] = bodies[start + threadIdx.x], __syncthreads();
    for (int i = 0; i < 128; ++i)
      attract<kIsFast>(own, kIsTiled ? tile[i] : bodies[start + i], force);
    if (kIsTiled) __syncthreads();
  }
  out[thread_index()] = force;
}

int main(int argc, char** argv) {
  start(argc, argv);
  blurs<1>(4096);
  blurs<2>(2048);
  blurs<4>(1024);
  float *bodies = random_floats(M), *out = random_floats(M);
  for (const int blocks : {32, 1024}) {
    ladder = "forces " + std::to_string(blocks);
    const auto step = [&](const char* name, auto kernel) {
      measure(name, [&] {
        kernel<<<blocks, 128>>>((float4*)bodies, (float3*)out, blocks > 32 ? 256 : 4096);
      });
    };
    step("plain", forces<false, false>);
    step("tiled", forces<false, true>);
    step("rsqrt", forces<true, false>);
    step("tiled rsqrt", forces<true, true>);
  }
}
