// What diffuse() computes. All three of its parallel versions are held against this one.
#include <algorithm>
#include <vector>

#include "diffuse.hpp"

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  std::vector<float> now(in, in + width * height);
  std::vector<float> next = now;  // the cells at the edge keep their values
  for (int step = 0; step < steps; ++step) {
    for (int y = 1; y < height - 1; ++y) {
      for (int x = 1; x < width - 1; ++x) {
        const int i = y * width + x;
        const float around = now[i - 1] + now[i + 1] + now[i - width] + now[i + width];
        next[i] = now[i] + rate * (around - 4 * now[i]);
      }
    }
    now.swap(next);
  }
  std::copy(now.begin(), now.end(), out);
}
