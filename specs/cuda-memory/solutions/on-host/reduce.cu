__global__ void store(float* place, float value) { *place = value; }

void reduce(const float* in, float* sum, int n) {
  float* values = new float[n];
  cudaMemcpy(values, in, n * sizeof(float), cudaMemcpyDeviceToHost);
  float total = 0;
  for (int i = 0; i < n; ++i) total += values[i];
  delete[] values;
  store<<<1, 1>>>(sum, total);
}
