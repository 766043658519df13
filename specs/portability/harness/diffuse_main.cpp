#include <warpmark/harness.hpp>

#include "diffuse.hpp"

int main(int argc, char** argv) {
  warpmark::Harness harness(argc, argv);
  const size_t width = harness.argument("width");
  const size_t height = harness.argument("height");
  const size_t steps = harness.argument("steps");
  // Far from zero, so that a relative tolerance suits every cell.
  const warpmark::Array<float> in = harness.uniform<float>(width * height, 20, 100);
  const float rate = harness.between<float>(0.08F, 0.2F);
  warpmark::Array<float> out = harness.poisoned<float>(width * height);
  diffuse(in.data(), out.data(), static_cast<int>(width), static_cast<int>(height), rate,
          static_cast<int>(steps));
  harness.report("out", out);
}
