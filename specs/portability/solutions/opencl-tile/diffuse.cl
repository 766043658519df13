#define WIDE 32
#define HIGH 8

__kernel void diffuse_step(__global const float* now, __global float* next, int width, int height,
                           float rate) {
  __local float tile[HIGH + 2][WIDE + 2];
  const int left = get_group_id(0) * WIDE - 1, top = get_group_id(1) * HIGH - 1;
  for (int r = get_local_id(1); r < HIGH + 2; r += HIGH) {
    for (int c = get_local_id(0); c < WIDE + 2; c += WIDE)
      tile[r][c] = now[clamp(top + r, 0, height - 1) * width + clamp(left + c, 0, width - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int c = get_local_id(0) + 1, r = get_local_id(1) + 1, x = left + c, y = top + r;
  if (x >= width || y >= height) return;
  const float around = tile[r - 1][c] + tile[r + 1][c] + tile[r][c - 1] + tile[r][c + 1];
  const bool is_edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
  next[y * width + x] = is_edge ? tile[r][c] : mad(1 - 4 * rate, tile[r][c], rate * around);
}
