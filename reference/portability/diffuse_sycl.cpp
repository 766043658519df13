#include <sycl/sycl.hpp>

#include "diffuse.hpp"

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  sycl::queue queue(sycl::default_selector_v, sycl::property::queue::in_order());
  const size_t cells = static_cast<size_t>(width) * height;
  float* now = sycl::malloc_device<float>(cells, queue);
  float* next = sycl::malloc_device<float>(cells, queue);
  queue.copy(in, now, cells);
  for (int step = 0; step < steps; ++step) {
    // The last dimension varies fastest, so it runs along a row.
    queue.parallel_for(sycl::range<2>(height, width), [=](sycl::id<2> cell) {
      const int y = cell[0];
      const int x = cell[1];
      const int i = y * width + x;
      float value = now[i];
      if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
        value += rate * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * value);
      next[i] = value;
    });
    std::swap(now, next);
  }
  queue.copy(now, out, cells).wait();
  sycl::free(now, queue);
  sycl::free(next, queue);
}
