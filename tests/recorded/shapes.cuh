#pragma once

// The part of language.cu that is also built as a file of its own, with -rdc: shapes_defined.cuh.

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual int corners() const { return 0; }
};

struct Named {
  __device__ virtual char initial() const { return '?'; }
};

struct Square : Shape, Named {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override;
  __device__ int corners() const override;
  __device__ char initial() const override;
  int side;
};

__device__ int fibonacci(int n);
__device__ int apply_twice(int (*function)(int), int x);
__device__ int neighbour_of(int value);
