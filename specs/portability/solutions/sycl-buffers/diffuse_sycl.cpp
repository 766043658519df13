#include <algorithm>
#include <sycl/sycl.hpp>

using namespace sycl;

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  queue device;
  const range<2> plate(height, width);
  buffer<float, 2> first(plate), second(plate);
  for (buffer<float, 2>* each : {&first, &second})
    std::copy_n(in, plate.size(), host_accessor(*each).begin());
  const range<2> group(4, 16), padded((height + 1) / 4 * 4, (width + 13) / 16 * 16);
  for (int step = 0; step < steps; ++step, std::swap(first, second)) {
    device.submit([&](handler& commands) {
      const accessor now(first, commands, read_only);
      const accessor next(second, commands, read_write);
      commands.parallel_for(nd_range<2>(padded, group), [=](nd_item<2> item) {
        const int y = item.get_global_id(0) + 1, x = item.get_global_id(1) + 1;
        if (x >= width - 1 || y >= height - 1) return;
        const float around = now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1];
        next[y][x] = (1 - 4 * rate) * now[y][x] + rate * around;
      });
    });
  }
  std::copy_n(host_accessor(first, read_only).begin(), plate.size(), out);
}
