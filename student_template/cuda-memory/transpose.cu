// Your kernels go here.

// `in` has `rows` rows of `columns` floats, and `out` gets `columns` rows of `rows` floats:
// out[column * rows + row] = in[row * columns + column]. Both point to device memory.
void transpose(const float* in, float* out, int rows, int columns) {
  // Choose a grid and a block, and launch.
}
