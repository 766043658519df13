#pragma once

#include "shapes.cuh"

__device__ int Square::area() const { return side * side; }
__device__ int Square::corners() const { return 4; }
__device__ char Square::initial() const { return char('s' + side % 2); }

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ int apply_twice(int (*function)(int), int x) { return function(function(x)); }

__device__ int neighbour_of(int value) {
  __shared__ int values[1024];
  values[threadIdx.x] = value;
  __syncthreads();
  return values[(threadIdx.x + 1) % blockDim.x];
}

__constant__ int offsets[3] = {10, 20, 30};
