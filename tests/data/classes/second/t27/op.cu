__device__ double apply(double v) { return 2.0 * v; }
