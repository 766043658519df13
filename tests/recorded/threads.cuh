// Runs kernels in which every thread reports values, and prints one digest for each value.
// With any argument it prints every value, to find the thread that differs.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstring>

constexpr int kBlocks = 2;
constexpr int kThreads = 96;
constexpr int kEveryone = kBlocks * kThreads;
constexpr int kMostLines = 400;
constexpr unsigned kAll = 0xFFFFFFFF;

struct Line {
  char name[96];
  uint64_t values[kEveryone];
};

// Of a thread that reports a value; every thread reports the same names in the same order.
struct Reporter {
  Line* next;

  __device__ __noinline__ void report(const char* name, uint64_t value) {
    const int thread = blockIdx.x * kThreads + threadIdx.x;
    next->values[thread] = value;
    for (int i = 0; thread == 0 && name[i] && i + 1 < sizeof next->name; ++i)
      next->name[i] = name[i];
    ++next;
  }
};

template <class T>
__device__ uint64_t bits(T value) {
  static_assert(sizeof value <= sizeof(uint64_t));
  uint64_t result = 0;
  memcpy(&result, &value, sizeof value);
  return result;
}

#define VALUE(...) out.report(#__VA_ARGS__, bits(__VA_ARGS__));
// Only the threads for which the condition holds compute the value.
#define VALUE_IF(condition, ...) out.report(#__VA_ARGS__, (condition) ? bits(__VA_ARGS__) : 0);

template <class... Arguments>
void run(bool every_value, void (*kernel)(Reporter, Arguments...), Arguments... arguments) {
  static Line lines[kMostLines];
  Reporter out{};
  cudaMalloc(&out.next, sizeof lines);
  cudaMemset(out.next, 0, sizeof lines);
  kernel<<<kBlocks, kThreads>>>(out, arguments...);
  if (const cudaError_t error = cudaMemcpy(lines, out.next, sizeof lines, cudaMemcpyDeviceToHost))
    std::printf("error %d\n", error);
  for (const Line* line = lines; line->name[0]; ++line) {
    uint64_t digest = 0;
    for (int i = 0; i < kEveryone; ++i) {
      digest = (digest ^ digest >> 29 ^ line->values[i]) * 0x9E3779B97F4A7C15 + 1;
      if (every_value) std::printf("%s %d %lx\n", line->name, i, line->values[i]);
    }
    std::printf("%s %016lx\n", line->name, digest);
  }
  cudaFree(out.next);
}
