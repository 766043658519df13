kernel void diffuse_step(global const float* now, global float* next, int width, int height,
                         float rate) {
  // TODO: compute this work-item's cell.
}
