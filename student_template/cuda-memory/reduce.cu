// Your kernels go here.

// Sets *sum to in[0] + ... + in[n - 1]. Both point to device memory, and *sum does not start as 0.
void reduce(const float* in, float* sum, int n) {
  // Choose a grid and a block, and launch. Take any further memory from cudaMalloc.
}
