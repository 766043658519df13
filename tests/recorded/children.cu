// Prints what kernels compute that launch kernels, and which errors their launches give.
#include <cstdio>

__managed__ unsigned words[4096];

void print_words(const char* name, int shown) {
  printf("%s: %s,", name, cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < shown; ++i) printf(" %u", words[i]);
  unsigned hash = 0;
  for (unsigned& word : words) hash = (hash ^ word) * 16777619 + (hash >> 15), word = 0;
  printf(", all %08x\n", hash);
}

struct Step {
  unsigned factor;
  char addend;
};

__global__ void update(unsigned* data, Step step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = data[i] * step.factor + step.addend;
}

__global__ void in_order() {
  unsigned* part = words + 64 * blockIdx.x;
  part[threadIdx.x] = threadIdx.x + blockIdx.x;
  __syncthreads();
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) update<<<4, 64, 0, cudaStreamTailLaunch>>>(words, {10, 7});
  update<<<2, 32>>>(part, {2, 1});
  update<<<1, 64>>>(part, {3, 0});
}

__global__ void reverse(unsigned* data) {
  extern __shared__ unsigned tile[];
  tile[threadIdx.x] = data[threadIdx.x] + threadIdx.x;
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void in_streams() {
  unsigned* part = words + 32 * threadIdx.x;
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  reverse<<<1, 16, 64, first>>>(part);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done, 0);
  cudaMemcpyAsync(part + 16, part, 64, cudaMemcpyDeviceToDevice, second);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  update<<<1, 8, 0, cudaStreamFireAndForget>>>(words + 1024 + 8 * threadIdx.x,
                                               {1, char(threadIdx.x)});
}

// With CUDA 13.0, a card fills with zeros whatever the value, so no other value is recorded.
__global__ void fill() {
  words[0] = cudaMemsetAsync(words + 4, 0, 8);
  words[1] = cudaMemsetAsync(words + 8, 0, 4);
}

__global__ void divide(int begin, int end, int depth) {
  if (end - begin == 1) {
    words[begin] = depth;
    return;
  }
  const int middle = begin + (end - begin + 2) / 3;
  divide<<<1, 1>>>(begin, middle, depth + 1);
  divide<<<1, 1>>>(middle, end, depth + 1);
}

__global__ void descend(int left) {
  ++words[0];
  if (left > 1) descend<<<1, 1>>>(left - 1);
  if (const cudaError_t error = cudaGetLastError()) words[1] = error;
}

__global__ void count() { atomicAdd(words, 1); }

__global__ void wrong_launches() {
  count<<<1, 2048>>>();
  words[1] = cudaPeekAtLastError();
  const cudaError_t error = cudaGetLastError();
  printf("%s: %s\n", cudaGetErrorName(error), cudaGetErrorString(error));
  words[2] = cudaGetLastError();
  count<<<0, 1>>>();
  words[3] = cudaGetLastError();
  count<<<1, 1, 100000>>>();
  words[4] = cudaGetLastError();
  count<<<2, 3>>>();
  words[5] = cudaGetLastError();
}

__global__ void many(int launches) {
  for (int i = 0; i < launches; ++i) {
    count<<<1, 1, 0, cudaStreamTailLaunch>>>();
    if (const cudaError_t error = cudaGetLastError()) words[1] = error;
  }
}

int main() {
  in_order<<<4, 64>>>();
  print_words("default and tail streams", 4);
  in_streams<<<1, 5>>>();
  print_words("streams, events and copies", 20);
  words[4] = words[6] = words[8] = 5;
  fill<<<1, 1>>>();
  print_words("fills", 10);
  divide<<<1, 1>>>(0, 40, 0);
  print_words("recursion", 12);
  descend<<<1, 1>>>(100);
  print_words("a hundred generations", 2);
  wrong_launches<<<1, 1>>>();
  print_words("wrong launches", 6);
  size_t limit = 0;
  cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
  printf("%zu launches may be pending\n", limit);
  many<<<1, 1>>>(1500);
  print_words("within the limit", 2);
  many<<<1, 1>>>(3000);
  print_words("beyond it", 2);
  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096);
  many<<<1, 1>>>(3000);
  print_words("with a higher limit", 2);
}
