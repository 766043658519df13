// Prints where each element of each fragment lies, and a hash of each kind of matrix product. The
// inputs are small whole numbers, so that no sum is rounded.
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <mma.h>

#include <cstdint>
#include <cstdio>
#include <type_traits>

using namespace nvcuda::wmma;
using tf32 = precision::tf32;

constexpr int kStride = 48;
__managed__ int places[32][32];
__managed__ unsigned words[4096];

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, tf32>, float, T>;

unsigned hash_of_words() {
  cudaDeviceSynchronize();
  unsigned hash = 0;
  for (unsigned& word : words) hash = (hash ^ word) * 16777619 + (hash >> 15), word = 0;
  return hash;
}

__device__ int small(int i) { return int((i * 2654435761u) >> 29) - 3; }

template <class Fragment, class Element, bool kByRows, bool kIsSum>
__global__ void find_places() {
  __shared__ alignas(32) Element tile[32 * kStride];
  for (int axis = 0; axis < 2; ++axis) {
    for (int i = threadIdx.x; i < 32 * kStride; i += 32)
      tile[i] = Element(float((axis == 0) == kByRows ? i / kStride : i % kStride));
    __syncwarp();
    Fragment piece;
    if constexpr (kIsSum) {
      load_matrix_sync(piece, tile, kStride, kByRows ? mem_row_major : mem_col_major);
    } else {
      load_matrix_sync(piece, tile, kStride);
    }
    for (int i = 0; i < piece.num_elements; ++i)
      places[threadIdx.x][i] = axis * 100 * places[threadIdx.x][i] + int(float(piece.x[i]));
    __syncwarp();
  }
}

template <class Fragment, class T, bool kByRows, bool kIsSum = false>
void print_places(const char* name) {
  find_places<Fragment, Stored<T>, kByRows, kIsSum><<<1, 32>>>();
  cudaDeviceSynchronize();
  printf("  %s by %s: lanes", name, kByRows ? "rows" : "columns");
  for (int lane = 1; lane < 32; lane *= 2)
    printf(" %d,%d", places[lane][0] / 100, places[lane][0] % 100);
  printf(", elements");
  for (int i = 1; i < Fragment::num_elements; i *= 2)
    printf(" %d,%d", places[0][i] / 100, places[0][i] % 100);
  for (int i = 0; i < 32 * Fragment::num_elements; ++i) words[i] = places[i % 32][i / 32];
  printf(", all %08x\n", hash_of_words());
}

template <int M, int N, int K, class T, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(layout_t layout) {
  __shared__ alignas(32) Stored<T> inputs[33 * kStride + 32];
  __shared__ alignas(32) Sum sums[32 * kStride];
  for (int i = threadIdx.x; i < 33 * kStride + 32; i += 32)
    inputs[i] = Stored<T>(std::is_unsigned_v<T> ? float(250 + small(i)) : float(small(i)));
  for (int i = threadIdx.x; i < 32 * kStride; i += 32) sums[i] = Sum(float(small(3 * i)));
  __syncwarp();
  fragment<matrix_a, M, N, K, T, LayoutA> a;
  fragment<matrix_b, M, N, K, T, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> c;
  load_matrix_sync(a, inputs, kStride);
  load_matrix_sync(b, inputs + 32, kStride);
  load_matrix_sync(c, sums, kStride, layout);
  mma_sync(c, a, b, c);
  store_matrix_sync(reinterpret_cast<Sum*>(words), c, kStride, layout);
}

template <int M, int N, int K, class T, class Sum>
void print_shape(const char* types) {
  printf("wmma %dx%dx%d %s\n", M, N, K, types);
  print_places<fragment<matrix_a, M, N, K, T, row_major>, T, true>("a");
  print_places<fragment<matrix_a, M, N, K, T, col_major>, T, false>("a");
  print_places<fragment<matrix_b, M, N, K, T, row_major>, T, true>("b");
  print_places<fragment<matrix_b, M, N, K, T, col_major>, T, false>("b");
  print_places<fragment<accumulator, M, N, K, Sum>, Sum, true, true>("c");
  print_places<fragment<accumulator, M, N, K, Sum>, Sum, false, true>("c");
  multiply<M, N, K, T, Sum, row_major, col_major><<<1, 32>>>(mem_row_major);
  printf("  products %08x", hash_of_words());
  multiply<M, N, K, T, Sum, col_major, row_major><<<1, 32>>>(mem_col_major);
  printf(" %08x\n", hash_of_words());
}

template <class T, class Sum>
void print_shapes(const char* types) {
  print_shape<16, 16, 16, T, Sum>(types);
  print_shape<32, 8, 16, T, Sum>(types);
  print_shape<8, 32, 16, T, Sum>(types);
}

// Returns a register of the lane's own, filled with elements of type T.
template <class T, class Register>
__device__ Register filled(int index) {
  T elements[sizeof(Register) / sizeof(T)];
  for (T& element : elements)
    element = T(float(std::is_unsigned_v<T> * 250 + small(index += 37 * threadIdx.x + 11)));
  Register packed;
  memcpy(&packed, elements, sizeof packed);
  return packed;
}

#define PRODUCT(name, A, B, Sum, Register, R, SumRegister, S, text)                        \
  __global__ void name() {                                                                 \
    Register a[8], b[4];                                                                   \
    SumRegister c[4];                                                                      \
    for (int i = 0; i < 8; ++i) a[i] = filled<A, Register>(i);                             \
    for (int i = 0; i < 4; ++i)                                                            \
      b[i] = filled<B, Register>(100 + i), c[i] = filled<Sum, SumRegister>(200 + i);       \
    asm("mma.sync.aligned." text ";"                                                       \
        : "+" S(c[0]), "+" S(c[1]), "+" S(c[2]), "+" S(c[3])                               \
        : R(a[0]), R(a[1]), R(a[2]), R(a[3]), R(a[4]), R(a[5]), R(a[6]), R(a[7]), R(b[0]), \
          R(b[1]), R(b[2]), R(b[3]));                                                      \
    memcpy(words + 8 * threadIdx.x, c, sizeof c);                                          \
  }
#define C2 " {%0,%1}"
#define C4 " {%0,%1,%2,%3}"
#define A1_B1 ", {%4}, {%12},"
#define A2_B1 ", {%4,%5}, {%12},"
#define A4_B2 ", {%4,%5,%6,%7}, {%12,%13},"
#define A8_B4 ", {%4,%5,%6,%7,%8,%9,%10,%11}, {%12,%13,%14,%15},"
#define SINGLES(name, T, text) PRODUCT(name, T, T, float, unsigned, "r", float, "f", text)
#define PACKED(name, A, B, Sum, text) PRODUCT(name, A, B, Sum, unsigned, "r", unsigned, "r", text)
#define DOUBLES(name, text) PRODUCT(name, double, double, double, double, "d", double, "d", text)

SINGLES(f16_k8, half, "m16n8k8.row.col.f32.f16.f16.f32" C4 A2_B1 C4)
SINGLES(f16_k16, half, "m16n8k16.row.col.f32.f16.f16.f32" C4 A4_B2 C4)
SINGLES(bf16_k8, __nv_bfloat16, "m16n8k8.row.col.f32.bf16.bf16.f32" C4 A2_B1 C4)
SINGLES(bf16_k16, __nv_bfloat16, "m16n8k16.row.col.f32.bf16.bf16.f32" C4 A4_B2 C4)
SINGLES(tf32_k4, float, "m16n8k4.row.col.f32.tf32.tf32.f32" C4 A2_B1 C4)
SINGLES(tf32_k8, float, "m16n8k8.row.col.f32.tf32.tf32.f32" C4 A4_B2 C4)
PRODUCT(f8_k32, __nv_fp8_e4m3, __nv_fp8_e5m2, float, unsigned, "r", float, "f",
        "m16n8k32.row.col.f32.e4m3.e5m2.f32" C4 A4_B2 C4)
PACKED(halves_k8, half, half, half, "m16n8k8.row.col.f16.f16.f16.f16" C2 A2_B1 C2)
PACKED(halves_k16, half, half, half, "m16n8k16.row.col.f16.f16.f16.f16" C2 A4_B2 C2)
PACKED(s8_m8, int8_t, int8_t, int, "m8n8k16.row.col.s32.s8.s8.s32" C2 A1_B1 C2)
PACKED(u8_s8_k16, uint8_t, int8_t, int, "m16n8k16.row.col.s32.u8.s8.s32" C4 A2_B1 C4)
PACKED(s8_u8_k32, int8_t, uint8_t, int, "m16n8k32.row.col.satfinite.s32.s8.u8.s32" C4 A4_B2 C4)
DOUBLES(f64_m8, "m8n8k4.row.col.f64.f64.f64.f64" C2 A1_B1 C2)
DOUBLES(f64_k4, "m16n8k4.row.col.f64.f64.f64.f64" C4 A2_B1 C4)
DOUBLES(f64_k8, "m16n8k8.row.col.f64.f64.f64.f64" C4 A4_B2 C4)
DOUBLES(f64_k16, "m16n8k16.row.col.f64.f64.f64.f64" C4 A8_B4 C4)

// Lanes whose addresses the instruction does not use point far outside.
#define MOVE(name, rows, text)                                                                \
  __global__ void name() {                                                                    \
    __shared__ alignas(16) unsigned tile[32 * 12];                                            \
    for (int i = threadIdx.x; i < 32 * 12; i += 32) tile[i] = i * 0x20002 + 0x10000;          \
    __syncwarp();                                                                             \
    unsigned r[4] = {threadIdx.x * 0x10101, ~threadIdx.x, threadIdx.x << 9, 7 * threadIdx.x}; \
    const unsigned row = __cvta_generic_to_shared(tile + threadIdx.x * 5 % 32 * 12);          \
    asm volatile(text ";"                                                                     \
                 : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3])                             \
                 : "r"(int(threadIdx.x) < rows ? row : 0)                                     \
                 : "memory");                                                                 \
    __syncwarp();                                                                             \
    memcpy(words + 4 * threadIdx.x, r, sizeof r);                                             \
    for (int i = threadIdx.x; i < 32 * 12; i += 32) words[128 + i] = tile[i];                 \
  }

MOVE(load_one, 8, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4]")
MOVE(load_two_transposed, 16, "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16" C2 ", [%4]")
MOVE(load_four, 32, "ldmatrix.sync.aligned.m8n8.x4.shared.b16" C4 ", [%4]")
MOVE(load_four_transposed, 32, "ldmatrix.sync.aligned.m8n8.x4.trans.shared::cta.b16" C4 ", [%4]")
MOVE(store_two, 16, "stmatrix.sync.aligned.m8n8.x2.shared.b16 [%4]," C2)
MOVE(store_four_transposed, 32, "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4]," C4)
MOVE(transpose, 0, "movmatrix.sync.aligned.m8n8.trans.b16 %1, %0")

// A tf32 operand loses its last 13 bits, whether or not it was rounded first.
__global__ void cut_to_tf32() {
  const unsigned a = __float_as_uint(threadIdx.x % 4 == 0 ? 1 + (threadIdx.x + 1) * 0.000123f : 0),
                 one = __float_as_uint(1);
  float c[4] = {};
  asm("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32" C4 ", {%4,%4}, {%5}," C4 ";"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a), "r"(one));
  words[threadIdx.x] = __float_as_uint(c[0]);
}

#define RUN(name) name<<<1, 32>>>(), printf(#name " %08x\n", hash_of_words())

int main() {
  print_shapes<half, float>("half into float");
  print_shapes<half, half>("half into half");
  print_shapes<__nv_bfloat16, float>("bfloat16");
  print_shapes<signed char, int>("int8");
  print_shape<16, 16, 16, unsigned char, int>("uint8");
  print_shape<16, 16, 8, tf32, float>("tf32");
  print_shape<8, 8, 4, double, double>("double");
  RUN(f16_k8), RUN(f16_k16), RUN(bf16_k8), RUN(bf16_k16), RUN(tf32_k4), RUN(tf32_k8), RUN(f8_k32);
  RUN(halves_k8), RUN(halves_k16), RUN(s8_m8), RUN(u8_s8_k16), RUN(s8_u8_k32);
  RUN(f64_m8), RUN(f64_k4), RUN(f64_k8), RUN(f64_k16);
  RUN(load_one), RUN(load_two_transposed), RUN(load_four), RUN(load_four_transposed);
  RUN(store_two), RUN(store_four_transposed), RUN(transpose), RUN(cut_to_tf32);
  return cudaGetLastError();
}
