/// `points` has n rows of d coordinates. Both arrays are in the host's memory.
void distances(int n, int d, const float* points, float* result) {
  // Your code goes here.
}
