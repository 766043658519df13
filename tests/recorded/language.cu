#include <cassert>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <new>

#include "threads.cuh"

// C++ on the device: calls of every kind, switches, cuda::std, printf and assert.
#ifdef __CUDACC_RDC__
#include "shapes.cuh"
extern __constant__ int offsets[3];
#else
#include "shapes_defined.cuh"
#endif

struct Disc : Shape {
  __device__ explicit Disc(int radius) : radius(radius) {}
  __device__ int area() const override { return 3 * radius * radius; }
  int radius;
};

struct Record {
  char tag;
  double weight;
  short counts[5];
  bool odd : 1;
  int small : 7;
};

__device__ __noinline__ Record grown(Record record, signed char step, float factor, bool flip) {
  record.weight *= factor;
  record.counts[step & 3] += step;
  record.odd ^= flip;
  record.small -= step;
  return record;
}

__device__ __noinline__ float4 reversed(float4 v) { return {v.w, v.z, v.y, v.x}; }
__device__ __noinline__ signed char narrowed(int x) { return static_cast<signed char>(x); }
__device__ bool is_odd(int n);
__device__ __noinline__ bool is_even(int n) { return n == 0 || is_odd(n - 1); }
__device__ __noinline__ bool is_odd(int n) { return n != 0 && is_even(n - 1); }
__device__ int negated(int x) { return -x; }
__device__ int tripled(int x) { return 3 * x; }
__device__ int (*table[3])(int) = {negated, tripled, fibonacci};

__device__ __noinline__ int switched(int which, int x) {
  switch (which) {
    case 0: return x + 1;
    case 1: x *= 3; [[fallthrough]];
    case 2: return x ^ 0x55;
    case 3: return fibonacci(x % 5);
    case 4: return x / 7;
    case 5: return __popc(x);
    case 6: return x * x;
    case 7: return narrowed(x * 9);
    case 8: return x % 11;
    case 9: return __brev(x);
    case 11: return x << 9;
    case 12: return is_even(x % 4);
    default: return -x;
  }
}

__device__ __noinline__ int described(const Shape& shape) {
  return shape.area() * 10 + shape.corners();
}
__device__ __noinline__ char initial_of(const Named& named) { return named.initial(); }

// Never launched, so its texture fetch is no reason to refuse the program.
__device__ __noinline__ float fetch(cudaTextureObject_t texture) {
  return tex2D<float>(texture, 0, 0);
}
__global__ void unused(cudaTextureObject_t texture, float* result) { *result = fetch(texture); }

// clang-format off
__global__ void calls(Reporter out) {
  const int i = threadIdx.x;
  const Record record = grown({'r', 1.5, {1, 2, 3, 4, 5}, true, 9}, -i, i * 0.25F, i % 3 == 0);
  VALUE(record.weight) VALUE(record.counts[i % 5]) VALUE(record.odd + 2 * record.small + record.tag)
  VALUE(reversed({1, 2, 3, float(i)}).x) VALUE(narrowed(i * 5) + 0) VALUE(fibonacci(i % 8)) VALUE(is_even(i % 9))
  VALUE(table[i % 3](i % 7)) VALUE(apply_twice(table[i % 2], i)) VALUE(apply_twice([](int x) { return x + 4; }, i))
  VALUE(switched(i % 14, i)) VALUE(neighbour_of(i * i)) VALUE(offsets[i % 3])

  const Square square(i);
  alignas(Disc) char storage[sizeof(Disc)];
  const Shape* const shapes[] = {&square, new (storage) Disc(i)};
  int (Shape::*const members[])() const = {&Shape::area, &Shape::corners};
  VALUE(described(*shapes[i % 2])) VALUE(initial_of(square)) VALUE((shapes[i % 2]->*members[i / 2 % 2])())

  namespace std = cuda::std;
  const std::complex<double> z = std::complex<double>(i, 2) * std::complex<double>(0.5, -i);
  const std::array<short, 4> array{1, short(i), 3, 4};
  const auto tuple = std::make_tuple(i, 0.5F * i, 'c');
  VALUE(z.real()) VALUE(std::norm(z)) VALUE(array[i % 4]) VALUE(std::get<1>(tuple)) VALUE(std::rotl(0x80000001U, i))
  VALUE(std::countr_zero(unsigned(i))) VALUE(std::bit_ceil(unsigned(i))) VALUE(std::numeric_limits<float>::epsilon() * i)
}

__global__ void printing(const char* null) {
  printf("plain\n");
  printf("%d %i %u %o %x %X %c %%\n", -1, 42, -1, 8, 255, 255, 'z');
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%#o] [%#x]\n", 42, 42, 42, 42, 42, 42, 8, 255);
  printf("%hd %hu %ld %lu %lld %llx\n", 70000, -1, -1L << 40, 1UL << 63, -7LL, ~0ULL);
  printf("%f %.0f %10.3f %-10.1f| %+f %#.0f %lf\n", 1.5F, 2.5, 3.14159, 2.25, 1.0, 3.0, 1e15);
  printf("%e %E %g %G %.10g %a %A\n", 1e-9, 12345.678, 0.0001, 1e-10, 1.0 / 3, 1.5, 0.1);
  printf("%f %f %e %g\n", __builtin_inf(), -__builtin_inf(), __builtin_nan(""), -0.0);
  printf("[%s] [%8s] [%-8s] [%.2s] [%s] [%3c]\n", "text", "text", "text", "text", null, 'c');
  printf("%p %p\n", null, null + 0xABC);
  printf("%c %f %d %lld %c %s\n", 'a', 1.0, 2, 3LL, 'b', "aligned");
  printf("[%*d]\n", 6, 42);
  const int none = printf("returns ");
  const int two = printf("%d %d ", none, 0);
  printf("%d\n", two);
}
// clang-format on

__global__ void asserting(int limit) { assert(threadIdx.x < limit); }

int main(int argc, char**) {
  cudaDeviceSetLimit(cudaLimitStackSize, 8192);
  run(argc > 1, calls);
  printing<<<1, 1>>>(nullptr);
  asserting<<<1, 8>>>(8);
  std::printf("a true assertion: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  asserting<<<1, 8>>>(7);
  std::printf("a false one: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
