#pragma once

struct Lamp {
  float x;
  float y;
  float power;
};

/// Both arrays are in the GPU's memory. `light` has size * size pixels, row by row.
void render(const Lamp* lamps, int count, float* light, int size);
