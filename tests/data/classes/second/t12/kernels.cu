#include <stdio.h>
#include "common.h"

__global__ void scaleK(Array a) {
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < a.size; i += (size_t)gridDim.x * blockDim.x)
        a.data[i] *= 2.0;
}
__global__ void peekK(Array a) { printf("gpu sees first=%g last=%g\n", a.data[0], a.data[a.size - 1]); }

void runScale(Array a, int blocks, int threads) { scaleK<<<blocks, threads>>>(a); }
void peek(Array a) { peekK<<<1, 1>>>(a); cudaDeviceSynchronize(); }
