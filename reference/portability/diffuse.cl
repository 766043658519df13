kernel void diffuse_step(global const float* now, global float* next, int width, int height,
                         float rate) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;
  const int i = y * width + x;
  float value = now[i];
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
    value += rate * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * value);
  next[i] = value;
}
