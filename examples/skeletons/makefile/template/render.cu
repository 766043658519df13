#include "render.hpp"

void render(const Lamp* lamps, int count, float* light, int size) {
  // Your code goes here.
}
