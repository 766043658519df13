#pragma once

/// Lets heat spread over a plate for `steps` steps, from `in` to `out`. Both are in the host's
/// memory and hold `height` rows of `width` cells. width >= 3, height >= 3 and steps >= 1.
void diffuse(const float* in, float* out, int width, int height, float rate, int steps);
