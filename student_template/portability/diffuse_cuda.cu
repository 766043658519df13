#include "diffuse.hpp"

// TODO: a kernel that computes one step, with a thread for each cell.

void diffuse(const float* in, float* out, int width, int height, float rate, int steps) {
  // TODO: allocate two plates on the device, and copy `in` to one.
  // TODO: launch the kernel once a step, from one plate to the other.
  // TODO: copy the plate that was written last to `out`, and free both.
}
