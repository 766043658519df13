// Libraries, textures, launches by kernels, and Hopper's features: faulty and correct.
#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cufft.h>
#include <curand.h>

#include <cstdint>

#include "cases.cuh"
namespace cg = cooperative_groups;

constexpr int kCount = 1024;

__global__ void add_one(float* data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += 1;  // BUG children_of_two_blocks
}

struct Streams {
  Streams() {
    for (cudaStream_t& each : all) cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking);
  }
  cudaStream_t all[2];
};

static bool squares(size_t count, bool is_filled, float beta, int stream) {
  Buffer<float> a(count, 1), filled(kCount, 0), fresh(kCount);
  float* c = is_filled ? filled : fresh;
  const Streams streams;
  finish();
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, streams.all[stream]);
  add_one<<<1, 992, 0, streams.all[0]>>>(a);  // BUG product_in_another_stream
  const float one = 1;
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 32, 32, 32, &one, a, 32, a, 32, &beta, c, 32);  // BUG product_in_another_stream matrix_too_small unwritten_result_is_added
  finish();
  cublasDestroy(handle);
  return (is_filled ? filled : fresh).front() == 126;
}
CASE(product_after_a_kernel) { return squares(kCount, false, 0, 0); }
CASE(product_in_another_stream) { return squares(kCount, true, 0, 1); }
CASE(matrix_too_small) { return squares(kCount - 32, true, 0, 0); }
CASE(unwritten_result_is_added) { return squares(kCount, false, 1, 0); }

static bool transforms(int spectrum, int drawn) {
  Buffer<float> signal(kCount);
  Buffer<cufftComplex> out(spectrum);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, signal, drawn);  // BUG too_many_numbers
  cufftHandle plan;
  cufftPlan1d(&plan, kCount, CUFFT_R2C, 1);
  cufftExecR2C(plan, signal, out);  // BUG spectrum_too_short
  return std::abs(out.front().x - kCount / 2) < 50;
}
CASE(spectrum_of_noise) { return transforms(kCount / 2 + 1, kCount); }
CASE(spectrum_too_short) { return transforms(kCount / 2, kCount); }
CASE(too_many_numbers) { return transforms(kCount / 2 + 1, kCount + 8); }

__global__ void shift(cudaTextureObject_t in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float next = tex1Dfetch<float>(in, i + 1);  // BUG texture_of_the_output texture_never_filled
  out[i] = next + 1;  // BUG texture_of_the_output
}

static bool shifts(float* in, Buffer<float>& out) {
  cudaResourceDesc memory{cudaResourceTypeLinear};
  memory.res.linear = {in, cudaCreateChannelDesc<float>(), kCount * sizeof(float)};
  const cudaTextureDesc reading{};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &memory, &reading, nullptr);
  shift<<<8, 128>>>(texture, out);
  return matches(out.all(), [](int i) { return i + 1 < kCount ? 3 : 1; });
}
CASE(texture_read_past_its_end) { Buffer<float> in(kCount, 2), out(kCount); return shifts(in, out); }
CASE(texture_of_the_output) { Buffer<float> both(kCount, 2); return shifts(both, both); }
CASE(texture_never_filled) { Buffer<float> in(kCount), out(kCount); return shifts(in, out); }

__global__ void paint(cudaSurfaceObject_t picture, int bytes_each) {
  surf2Dwrite(1.0f, picture, bytes_each * threadIdx.x, threadIdx.y);  // BUG surface_by_elements surface_too_low
}

static bool paints(int bytes_each, int rows) {
  cudaResourceDesc memory{cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&memory.res.array.array, &format, 32, 8, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t picture;
  cudaCreateSurfaceObject(&picture, &memory);
  paint<<<1, dim3(32, rows)>>>(picture, bytes_each);
  return finish();
}
CASE(surface_painted) { return paints(4, 8); }
CASE(surface_by_elements) { return paints(1, 8); }
CASE(surface_too_low) { return paints(4, 9); }

enum Family { kTail, kReadsAtOnce, kSamePart };

template <Family kWay>
__global__ void parent(float* data) {
  float* part = data + (kWay == kSamePart ? 0 : 32 * blockIdx.x);
  add_one<<<1, 32>>>(part);  // BUG result_of_a_child_read_at_once children_of_two_blocks
  if (kWay == kReadsAtOnce) data[512 + blockIdx.x] = part[0];  // BUG result_of_a_child_read_at_once
  if (kWay == kTail && blockIdx.x == 0) add_one<<<1, 64, 0, cudaStreamTailLaunch>>>(data);
}

static bool launches(void (*kernel)(float*)) {
  Buffer<float> data(kCount, 0);
  kernel<<<2, 1>>>(data);
  return matches(data.all(), [](int i) { return i < 64 ? 2 : 0; });
}
CASE(children_and_a_tail) { return launches(parent<kTail>); }
CASE(result_of_a_child_read_at_once) { return launches(parent<kReadsAtOnce>); }
CASE(children_of_two_blocks) { return launches(parent<kSamePart>); }

enum Meeting { kBoth, kOwnBlockOnly, kLeavesEarly, kRankTooHigh };

template <Meeting kWay>
__global__ void __cluster_dims__(2) swap_halves(float* data) {
  __shared__ float own[64];
  cg::cluster_group cluster = cg::this_cluster();
  const int i = blockIdx.x * 64 + threadIdx.x;
  own[threadIdx.x] = i;  // BUG cluster_meets_by_syncthreads
  kWay == kOwnBlockOnly ? __syncthreads() : cluster.sync();
  const float* other = cluster.map_shared_rank(own, kWay == kRankTooHigh ? cluster.block_rank() + 1 : cluster.block_rank() ^ 1);
  data[i] = other[threadIdx.x];  // BUG cluster_meets_by_syncthreads block_leaves_its_cluster rank_too_high
  if (kWay != kLeavesEarly) cluster.sync();
}

static bool swaps(void (*kernel)(float*)) {
  Buffer<float> data(kCount);
  kernel<<<16, 64>>>(data);
  return matches(data.all(), [](int i) { return i ^ 64; });
}
CASE(cluster_meets_twice) { return swaps(swap_halves<kBoth>); }
CASE(cluster_meets_by_syncthreads) { return swaps(swap_halves<kOwnBlockOnly>); }
CASE(block_leaves_its_cluster) { return swaps(swap_halves<kLeavesEarly>); }
CASE(rank_too_high) { return swaps(swap_halves<kRankTooHigh>); }

__device__ unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }

#define COPY(to, from, barrier) \
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 2048, [%2];" \
               ::"r"(at(to)), "l"(from), "r"(at(&barrier)) : "memory")
#define MULTIPLY(d, place) \
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;" \
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(place))

enum Copy { kAwaited, kNotAwaited, kTooLong, kTooManyExpected, kRefilledEarly };

// The tile is both factors of a product of 64 x 8 x 16.
template <Copy kWay>
__global__ void copy_and_multiply(const half* in, float* out) {
  __shared__ alignas(128) half tile[kCount];
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" ::"r"(at(&barrier)) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(at(&barrier)), "r"(kWay == kTooManyExpected ? 4096 : 2048));
    COPY(tile, in + (kWay == kTooLong ? 64 : 0), barrier);  // BUG bulk_copy_not_awaited bulk_copy_too_long
  }
  __syncthreads();
  for (unsigned done = kWay == kNotAwaited; !done;)  // BUG more_bytes_expected
    asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p;}" : "=r"(done) : "r"(at(&barrier)) : "memory");  // BUG more_bytes_expected
  const uint64_t place = 16ull << 32 | 8 << 16 | at(tile) / 16;
  float d[4] = {};
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  MULTIPLY(d, place);  // BUG bulk_copy_not_awaited tile_refilled_during_a_product
  asm volatile("wgmma.commit_group.sync.aligned;");
  if (kWay == kRefilledEarly) __syncthreads();
  if (kWay == kRefilledEarly) tile[threadIdx.x] = 0;  // BUG tile_refilled_during_a_product
  asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])::"memory");
  out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}

static bool multiplies(void (*kernel)(const half*, float*)) {
  Buffer<half> in(kCount, 2);
  Buffer<float> out(128);
  kernel<<<1, 128>>>(in, out);
  return matches(out.all(), [](int) { return 256; });
}
CASE(bulk_copy_and_product) { return multiplies(copy_and_multiply<kAwaited>); }
CASE(bulk_copy_not_awaited) { return multiplies(copy_and_multiply<kNotAwaited>); }
CASE(bulk_copy_too_long) { return multiplies(copy_and_multiply<kTooLong>); }
CASE(more_bytes_expected) { return multiplies(copy_and_multiply<kTooManyExpected>); }
CASE(tile_refilled_during_a_product) { return multiplies(copy_and_multiply<kRefilledEarly>); }
