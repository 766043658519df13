// Your kernels go here.

// Sets each out[i] to in[0] + ... + in[i]. Both point to n floats of device memory.
void scan(const float* in, float* out, int n) {
  // Choose a grid and a block, and launch. Take any further memory from cudaMalloc.
}
