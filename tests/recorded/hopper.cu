// Prints hashes of what clusters, bulk copies and products of warpgroups leave in memory.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>

namespace cg = cooperative_groups;

constexpr int kWords = 8192;
unsigned *words, *given;

void print_words(const char* name, int shown = 0) {
  static unsigned host[kWords];
  printf("%s: %s,", name, cudaGetErrorName(cudaGetLastError()));
  cudaMemcpy(host, words, sizeof host, cudaMemcpyDeviceToHost);
  cudaMemset(words, 0, sizeof host);
  for (int i = 0; i < shown; ++i) printf(" %x", host[i]);
  unsigned hash = 0;
  for (unsigned word : host) hash = (hash ^ word) * 16777619 + (hash >> 15);
  printf(" all %08x\n", hash);
}

__global__ void places(unsigned* out) {
  const cg::cluster_group cluster = cg::this_cluster();
  const cg::grid_group grid = cg::this_grid();
  unsigned* own = out + 4 * (blockIdx.y * gridDim.x + blockIdx.x);
  own[0] = cluster.block_rank() + 16 * cluster.num_blocks();
  own[1] = cluster.block_index().x + 16 * cluster.block_index().y + 256 * cluster.dim_blocks().y;
  own[2] = grid.cluster_index().x + 16 * grid.cluster_index().y + 256 * grid.dim_clusters().x;
  own[3] = grid.cluster_rank() + 256 * __clusterDimIsSpecified();
}

__global__ void __cluster_dims__(4) exchange(unsigned* out, const unsigned* in) {
  __shared__ unsigned own[64], bins[16];
  cg::cluster_group cluster = cg::this_cluster();
  const unsigned i = blockIdx.x * 64 + threadIdx.x, rank = cluster.block_rank();
  own[threadIdx.x] = in[i];
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  cluster.sync();
  const unsigned* next = cluster.map_shared_rank(own, (rank + 1) % 4);
  const unsigned value = next[63 - threadIdx.x];
  atomicAdd(cluster.map_shared_rank(bins, value >> 30) + (value >> 26 & 15), 1);
  auto token = cluster.barrier_arrive();
  out[i] = value + cluster.query_shared_rank(next);
  cluster.barrier_wait(std::move(token));
  *cluster.map_shared_rank(own + threadIdx.x, rank ^ 2) = i;
  cluster.sync();
  out[1024 + i] = own[threadIdx.x] + 1024 * bins[threadIdx.x % 16];
}

template <class... Arguments>
void launch_clusters(void (*kernel)(Arguments...), dim3 grid, dim3 cluster, int threads,
                     Arguments... arguments) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t configuration{grid, threads, 0, nullptr, &attribute, 1};
  cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

__device__ unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }

__device__ void prepare(uint64_t* barrier, unsigned bytes) {
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(at(barrier)));
    asm volatile("fence.mbarrier_init.release.cluster;");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(at(barrier)),
                 "r"(bytes));
  }
  asm volatile("fence.proxy.async;" ::: "memory");
  cg::this_cluster().sync();
}

__device__ void await(uint64_t* barrier) {
  for (unsigned done = 0; !done;)
    asm volatile(
        "{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p;}"
        : "=r"(done)
        : "r"(at(barrier))
        : "memory");
}

__device__ void finish_stores() {
  asm volatile("cp.async.bulk.commit_group;");
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

__global__ void __cluster_dims__(2) bulk(unsigned* out, const unsigned* in) {
  __shared__ alignas(16) unsigned tile[256];
  __shared__ uint64_t barrier;
  prepare(&barrier, 1024);
  if (threadIdx.x == 0) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 768, "
        "[%2];" ::"r"(at(tile)),
        "l"(in + 192 * blockIdx.x), "r"(at(&barrier))
        : "memory");
    if (blockIdx.x % 2 == 0)
      asm volatile(
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
          "[%0], [%1], 256, [%2], %3;" ::"r"(at(tile + 192)),
          "l"(in + 4000), "r"(at(&barrier)), "h"(uint16_t{3})
          : "memory");
  }
  await(&barrier);
  tile[threadIdx.x] += threadIdx.x;
  asm volatile("fence.proxy.async;" ::: "memory");
  cg::this_cluster().sync();
  if (threadIdx.x != 0) return;
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024;" ::"l"(out + 256 * blockIdx.x),
      "r"(at(tile))
      : "memory");
  finish_stores();
}

__global__ void boxes(unsigned* out, const __grid_constant__ CUtensorMap from,
                      const __grid_constant__ CUtensorMap to, int bytes, int x, int y) {
  __shared__ alignas(1024) unsigned tile[1024];
  __shared__ uint64_t barrier;
  prepare(&barrier, bytes);
  if (threadIdx.x == 0)
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, "
        "{%2, %3, 1}], [%4];" ::"r"(at(tile)),
        "l"(&from), "r"(x), "r"(y), "r"(at(&barrier))
        : "memory");
  await(&barrier);
  for (int i = threadIdx.x; i < bytes / 4; i += 32) out[i] = tile[i];
  if (threadIdx.x != 0) return;
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {32, 5, 0}], [%1];" ::"l"(&to),
      "r"(at(tile))
      : "memory");
  finish_stores();
}

CUresult encode(CUtensorMap& map, void* data, CUtensorMapDataType type, unsigned width, int swizzle,
                int fill = 0, cuuint64_t stride = 192) {
  const cuuint64_t sizes[] = {40, 11, 3}, strides[] = {stride, 16 * stride};
  const cuuint32_t box[] = {width, 8, 2}, steps[] = {1, 1, 1};
  return cuTensorMapEncodeTiled(&map, type, 3, data, sizes, strides, box, steps,
                                CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(swizzle),
                                CU_TENSOR_MAP_L2_PROMOTION_NONE, CUtensorMapFloatOOBfill(fill));
}

void show_box(CUtensorMapDataType type, int element, unsigned width, int swizzle, int x, int y,
              int fill = 0) {
  CUtensorMap from, to;
  encode(from, given, type, width, swizzle, fill);
  encode(to, words + 1024, type, width, swizzle);
  boxes<<<1, 32>>>(words, from, to, 16 * width * element, x, y);
  printf("a box of %u x %d bytes at %d, %d, swizzle %d, fill %d", width, element, x, y, swizzle,
         fill);
  print_words("", 2);
}

#define SUMS "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11}"
#define PRODUCT(name, Element, Sum, kind, form, operands)                                          \
  __global__ void name(unsigned* out, uint64_t layout) {                                           \
    __shared__ alignas(1024) Element tile[32768 / sizeof(Element)];                                \
    for (unsigned i = threadIdx.x; i < 32768 / sizeof(Element); i += 128)                          \
      tile[i] = Element(float(i * (i + 5) * 2654435761u >> 29) - 3);                               \
    asm volatile("fence.proxy.async;" ::: "memory");                                               \
    __syncthreads();                                                                               \
    const unsigned* a = reinterpret_cast<unsigned*>(tile) + 4 * threadIdx.x;                       \
    const unsigned a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3];                                     \
    Sum d[12] = {1, 2, 3};                                                                         \
    asm volatile("wgmma.fence.sync.aligned;");                                                     \
    for (int k = 0; k < 2; ++k)                                                                    \
      asm volatile("{.reg .pred p; setp.ne.b32 p, %18, 0; wgmma.mma_async.sync.aligned." form      \
                   " " SUMS ", " operands ";}"                                                     \
                   : "+" kind(d[0]), "+" kind(d[1]), "+" kind(d[2]), "+" kind(d[3]),               \
                     "+" kind(d[4]), "+" kind(d[5]), "+" kind(d[6]), "+" kind(d[7]),               \
                     "+" kind(d[8]), "+" kind(d[9]), "+" kind(d[10]), "+" kind(d[11])              \
                   : "l"(layout + (at(tile) + 32 * k) / 16),                                       \
                     "l"(layout + (at(tile) + 16384 + 32 * k) / 16), "r"(a0), "r"(a1), "r"(a2),    \
                     "r"(a3), "r"(k));                                                             \
    asm volatile("wgmma.commit_group.sync.aligned;");                                              \
    asm volatile("wgmma.wait_group.sync.aligned 0;"                                                \
                 : "+" kind(d[0]), "+" kind(d[1]), "+" kind(d[2]), "+" kind(d[3]), "+" kind(d[4]), \
                   "+" kind(d[5]), "+" kind(d[6]), "+" kind(d[7]), "+" kind(d[8]), "+" kind(d[9]), \
                   "+" kind(d[10]), "+" kind(d[11])::"memory");                                    \
    for (int i = 0; i < 12; ++i) out[128 * i + threadIdx.x] = int(d[i]);                           \
  }
PRODUCT(halves, half, float, "f", "m64n24k16.f32.f16.f16", "%12, %13, p, 1, 1, 0, 0")
PRODUCT(negated_bfloat16, nv_bfloat16, float, "f", "m64n24k16.f32.bf16.bf16",
        "%12, %13, p, -1, 1, 0, 0")
PRODUCT(from_registers, half, float, "f", "m64n24k16.f32.f16.f16",
        "{%14, %15, %16, %17}, %13, p, 1, 1, 0")
PRODUCT(tf32, float, float, "f", "m64n24k8.f32.tf32.tf32", "%12, %13, p, 1, 1")
PRODUCT(int8, int8_t, int, "r", "m64n24k32.s32.s8.s8", "%12, %13, p")
PRODUCT(first_transposed, half, float, "f", "m64n24k16.f32.f16.f16", "%12, %13, p, 1, 1, 1, 0")
PRODUCT(second_transposed, half, float, "f", "m64n24k16.f32.f16.f16", "%12, %13, p, 1, 1, 0, 1")

void show_products(const char* name, void (*kernel)(unsigned*, uint64_t)) {
  for (uint64_t swizzle = 0; swizzle < 4; ++swizzle) {
    kernel<<<1, 128>>>(words, swizzle << 62 | uint64_t{1024 / 16} << 32 | 2048 / 16 << 16);
    printf("%s, swizzle %d", name, int(swizzle));
    print_words("", 2);
  }
}
#define SHOW_PRODUCTS(name) show_products(#name, name)
#define STATUS(...) printf("%s: %d\n", #__VA_ARGS__, int(__VA_ARGS__))

int main() {
  static unsigned host[kWords];
  for (unsigned i = 0; i < kWords; ++i) host[i] = (i + 1) * 2654435761u;
  cudaMalloc(&words, sizeof host);
  cudaMalloc(&given, sizeof host);
  cudaMemset(words, 0, sizeof host);
  cudaMemcpy(given, host, sizeof host, cudaMemcpyHostToDevice);

  places<<<dim3(3, 2), 1>>>(words);
  print_words("no clusters", 8);
  launch_clusters(places, {6, 4}, {3, 2}, 1, words);
  print_words("clusters of 3 x 2", 16);
  exchange<<<8, 64>>>(words, given);
  print_words("distributed shared memory");
  exchange<<<6, 64>>>(words, given);
  print_words("a grid of no whole clusters");
  launch_clusters(places, {7, 1}, {2, 1}, 1, words);
  print_words("the same by an attribute");
  launch_clusters(places, {16, 1}, {16, 1}, 1, words);
  print_words("16 blocks");
  cudaFuncSetAttribute(places, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  launch_clusters(places, {16, 1}, {16, 1}, 1, words);
  print_words("16 blocks, allowed");
  launch_clusters(exchange, {8, 1}, {2, 1}, 64, words, static_cast<const unsigned*>(given));
  print_words("another size than the kernel's");

  bulk<<<4, 256>>>(words, given);
  print_words("bulk copies");
  for (int swizzle = 0; swizzle < 4; ++swizzle)
    show_box(CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, 4 << swizzle, swizzle, 4, 2);
  show_box(CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 64, 3, -8, -3);
  show_box(CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, 48, 0, 16, 6);
  show_box(CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, 16, 0, -4, 6, 1);
  show_box(CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 16, 0, -8, 6, 1);
  CUtensorMap map;
  STATUS(encode(map, given + 1, CU_TENSOR_MAP_DATA_TYPE_UINT32, 8, 0));
  STATUS(encode(map, given, CU_TENSOR_MAP_DATA_TYPE_UINT32, 6, 0));
  STATUS(encode(map, given, CU_TENSOR_MAP_DATA_TYPE_UINT32, 260, 0));
  STATUS(encode(map, given, CU_TENSOR_MAP_DATA_TYPE_UINT32, 64, 3));
  STATUS(encode(map, given, CU_TENSOR_MAP_DATA_TYPE_UINT32, 8, 0, 1));
  STATUS(encode(map, given, CU_TENSOR_MAP_DATA_TYPE_UINT32, 8, 0, 0, 168));

  SHOW_PRODUCTS(halves);
  SHOW_PRODUCTS(negated_bfloat16);
  SHOW_PRODUCTS(from_registers);
  SHOW_PRODUCTS(tf32);
  SHOW_PRODUCTS(int8);
  SHOW_PRODUCTS(first_transposed);
  SHOW_PRODUCTS(second_transposed);
}
