// Each kernel keeps one unit of the GPU busy.
#include <cuda_fp16.h>

#include "timing.cuh"

constexpr int kBlocks = 1056, kThreads = 256, kRounds = 32;
__constant__ float table[16 * K];

__device__ float first_of(float value) { return value; }
__device__ float first_of(unsigned char value) { return __int_as_float(value); }
__device__ float first_of(float2 value) { return value.x * value.y; }
__device__ float first_of(float4 value) { return value.x * value.y + value.z * value.w; }

// A lane's place is (lane / group % count) * stride + shift.
struct Places {
  int group, count, stride, shift;
  __device__ int own() const { return threadIdx.x % 32 / group % count * stride + shift; }
};

template <class T, bool kIsShared>
__global__ void loads(const T* in, float* out, Places places, int zero) {
  __shared__ T tile[kIsShared ? 512 : 1];
  if (kIsShared) tile[threadIdx.x] = tile[threadIdx.x + 256] = in[threadIdx.x], __syncthreads();
  const T* from = (kIsShared ? tile : in) + places.own();
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round, from += zero)
    for (int i = 0; i < 8; ++i) sum += first_of(from[(kIsShared ? 32 : 128) * i]);
  out[thread_index()] = sum;
}

__global__ void constants(float* out, Places places, int step, int span) {
  float sum = 0;
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round)
    for (int i = 0; i < 8; ++i) sum += table[(round * step + places.own() & span - 1) + 3 * i];
  out[thread_index()] = sum;
}

__global__ void uniform_constants(float* out, int step) {
  float sum = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round)
    for (int i = 0; i < 8; ++i) sum = sum * 0.5f + table[round * step + i];
  out[thread_index()] = sum;
}

template <class T>
__global__ void texels(cudaTextureObject_t texture, float* out, float step) {
  float sum = 0;
  for (int i = 0; i < 2 * kRounds; ++i)
    sum += first_of(
        tex2D<T>(texture, threadIdx.x % 32 * step + i * 0.3f, threadIdx.x / 32 + i * 0.2f));
  out[thread_index()] = sum;
}

__global__ void fetches(cudaTextureObject_t texture, float* out) {
  float sum = 0;
  for (int i = 0; i < 2 * kRounds; ++i) sum += tex1Dfetch<float>(texture, threadIdx.x + 32 * i);
  out[thread_index()] = sum;
}

template <class T, bool kCounts>
__global__ void shared_atomics(T* out, int bins, bool is_random) {
  __shared__ T own[1024];
  for (int i = threadIdx.x; i < 1024; i += kThreads) own[i] = 0;
  __syncthreads();
  unsigned state = thread_index() * 2654435761u;
  for (int i = 0; i < kRounds; ++i) {
    state = state * state * 1664525u + state + 1013904223u;
    atomicAdd(&own[(is_random ? state >> 16 : threadIdx.x) & bins - 1], kCounts ? 1 : T(i + 1));
  }
  __syncthreads();
  out[thread_index()] = own[threadIdx.x];
}

template <class T, bool kReturns>
__global__ void global_atomics(T* bins, T* out, int count, int spacing, bool is_random) {
  const unsigned mixed = thread_index() * 2654435761u, state = (mixed ^ mixed >> 15) * 2246822519u;
  const T old =
      atomicAdd(&bins[((is_random ? state >> 10 : thread_index()) & count - 1) * spacing], 1);
  if (kReturns) out[thread_index()] = old;
}

template <class F>
__global__ void arithmetic(float* out, float seed, F next) {
  float values[4] = {seed + threadIdx.x, seed * threadIdx.x, seed - threadIdx.x, seed * blockIdx.x};
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round)
    for (int i = 0; i < 8; ++i) values[i % 4] = next(values[i % 4], seed);
  out[thread_index()] = values[0] + values[1] + values[2] + values[3];
}
#define STEP(name, result)                                    \
  struct name {                                               \
    __device__ float operator()(float x, float s) const {     \
      const int i = __float_as_int(x), k = __float_as_int(s); \
      return (void)i, (void)k, result;                        \
    }                                                         \
  }
STEP(Fma, x* s + s);
STEP(Logic, __int_as_float((i ^ k) >> 1 | i << 7));
STEP(Minimum, fminf(x* s, s));
STEP(Select, x > s ? x - s : x * s);
STEP(Conversions, float(int(x* s)));
STEP(Widened, float(x * 1.1 + 0.3));
STEP(ByConstant, __int_as_float(i / 7 + k));
STEP(Remainder, __int_as_float(i % (k >> 20) + k));
STEP(Exponential, expf(-x) + s);
STEP(Logarithm, logf(x* x + s));
STEP(Sine, sinf(x) + s);
STEP(Root, sqrtf(x* x + s));
STEP(Quotient, s / (x * x + s));
STEP(Halves, __half2float(__float2half(x) * __float2half(s)));

int main(int argc, char** argv) {
  start(argc, argv);
  float *in = random_floats(8 * M), *out = random_floats(4 * M);
  const auto named = [](std::initializer_list<int> figures) {
    std::string name;
    for (const int figure : figures) name += (name.empty() ? "" : " ") + std::to_string(figure);
    return name;
  };
  const auto each_load = [&](const char* name, auto* typed, auto kernel,
                             std::initializer_list<Places> all) {
    ladder = name;
    for (const Places p : all)
      measure(named({p.group, p.count, p.stride, p.shift}),
              [&] { kernel<<<kBlocks, kThreads>>>(typed, out, p, 0); });
  };
  each_load("L1 bytes", (unsigned char*)in, loads<unsigned char, false>,
            {{1, 32, 1, 0}, {1, 32, 3, 50}});
  each_load("L1 words", in, loads<float, false>,
            {{1, 1, 1, 0},
             {1, 32, 1, 0},
             {1, 32, 1, 3},
             {1, 32, 2, 0},
             {16, 2, 1024, 0},
             {16, 2, 1025, 0},
             {8, 4, 1024, 0},
             {8, 4, 1032, 0},
             {1, 32, 33, 0},
             {1, 32, 32, 0},
             {1, 16, 32, 0}});
  each_load("L1 pairs", (float2*)in, loads<float2, false>, {{1, 1, 1, 0}, {1, 32, 1, 0}});
  each_load("L1 fours", (float4*)in, loads<float4, false>,
            {{1, 1, 1, 0}, {1, 32, 1, 0}, {1, 8, 1, 0}, {2, 16, 256, 0}});
  each_load("shared words", in, loads<float, true>, {{1, 1, 1, 0}, {1, 32, 1, 0}, {1, 32, 2, 0}});
  each_load("shared pairs", (float2*)in, loads<float2, true>,
            {{1, 1, 1, 0}, {1, 32, 1, 0}, {1, 16, 1, 0}});
  each_load("shared fours", (float4*)in, loads<float4, true>,
            {{1, 1, 1, 0},
             {1, 32, 1, 0},
             {1, 16, 1, 0},
             {1, 8, 1, 0},
             {1, 2, 1, 0},
             {16, 2, 1, 0},
             {16, 2, 16, 0},
             {8, 4, 1, 0},
             {4, 8, 1, 0},
             {1, 16, 2, 0}});
  ladder = "constants";
  for (const int count : {1, 2, 8, 32})
    measure(named({count}), [&] {
      constants<<<kBlocks, kThreads>>>(out, {1, count, 1, 0}, 1, 256);
    });
  for (const int span : {2048, 8192})
    measure(named({8, span}), [&] {
      constants<<<kBlocks, kThreads>>>(out, {1, 8, 32, 0}, 256, span);
    });
  for (const int step : {8, 256})
    measure("uniform " + named({step}),
            [&] { uniform_constants<<<kBlocks, kThreads>>>(out, step); });

  ladder = "textures";
  for (const int way : {0, 1, 2, 3}) {
    cudaResourceDesc memory{cudaResourceTypeArray};
    const cudaChannelFormatDesc format =
        way & 2 ? cudaCreateChannelDesc<float4>() : cudaCreateChannelDesc<float>();
    cudaMallocArray(&memory.res.array.array, &format, 512, 64);
    cudaMemcpy2DToArray(memory.res.array.array, 0, 0, in, 8192, way & 2 ? 8192 : 2048, 64,
                        cudaMemcpyDeviceToDevice);
    const cudaTextureDesc reading{{}, cudaTextureFilterMode(way & 1)};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &memory, &reading, nullptr);
    measure(named({way & 2 ? 4 : 1, way & 1}), [&] {
      (way & 2 ? texels<float4> : texels<float>)<<<kBlocks, kThreads>>>(texture, out, 1);
    });
  }

  cudaResourceDesc linear{cudaResourceTypeLinear};
  linear.res.linear = {in, cudaCreateChannelDesc<float>(), 4 * M};
  const cudaTextureDesc plainly{};
  cudaTextureObject_t line;
  cudaCreateTextureObject(&line, &linear, &plainly, nullptr);
  measure("linear", [&] { fetches<<<kBlocks, kThreads>>>(line, out); });

  const auto each_shared = [&](const char* name, auto* typed, auto kernel) {
    ladder = name;
    for (const auto way :
         {std::pair{1, 0}, {8, 0}, {32, 0}, {1024, 0}, {16, 1}, {256, 1}, {1024, 1}})
      measure(named({way.first, way.second}),
              [&] { kernel<<<kBlocks, kThreads>>>(typed, way.first, way.second); });
  };
  each_shared("shared counts", (int*)out, shared_atomics<int, true>);
  each_shared("shared whole sums", (int*)out, shared_atomics<int, false>);
  each_shared("shared sums", out, shared_atomics<float, false>);
  each_shared("shared long sums", (unsigned long long*)out,
              shared_atomics<unsigned long long, false>);
  const auto each_global = [&](const char* name, auto* typed, auto kernel,
                               std::initializer_list<dim3> all) {
    ladder = name;
    for (const dim3 way : all)
      measure(named({int(way.x), int(way.y), int(way.z)}), [&] {
        kernel<<<M / kThreads, kThreads>>>(typed, (decltype(typed))out, way.x, way.y, way.z);
      });
  };
  const std::initializer_list<dim3> few = {{1, 1, 0},   {32, 1, 0},   {8, 1, 1},
                                           {256, 1, 1}, {4096, 1, 1}, {M, 1, 0}};
  each_global("global counts", (int*)in, global_atomics<int, false>, few);
  each_global("global counts", (int*)in, global_atomics<int, false>,
              {{2, 1, 1},
               {8, 1, 0},
               {16, 1, 1},
               {32, 1, 1},
               {64, 1, 1},
               {128, 1, 1},
               {256, 1, 0},
               {512, 1, 1},
               {1024, 1, 1},
               {2048, 1, 1},
               {16384, 1, 1},
               {65536, 1, 1},
               {M, 1, 1},
               {8, 32, 1},
               {8, 256, 1},
               {8, 1024, 1},
               {256, 32, 1}});
  each_global("global sums", in, global_atomics<float, false>, few);
  each_global("global long sums", (double*)in, global_atomics<double, false>, few);
  each_global("global tickets", (int*)in, global_atomics<int, true>, few);

  ladder = "arithmetic";
#define ARITHMETIC(name) \
  measure(#name, [&] { arithmetic<<<kBlocks, kThreads>>>(out, 1.25f, name{}); })
  ARITHMETIC(Fma), ARITHMETIC(Logic), ARITHMETIC(Minimum), ARITHMETIC(Select),
      ARITHMETIC(Conversions);
  ARITHMETIC(Widened), ARITHMETIC(ByConstant), ARITHMETIC(Remainder), ARITHMETIC(Exponential);
  ARITHMETIC(Logarithm), ARITHMETIC(Sine), ARITHMETIC(Root), ARITHMETIC(Quotient),
      ARITHMETIC(Halves);
}
