#pragma once

#include <warpmark/device_array.hpp>
#include <warpmark/harness.hpp>

/// Floats hold every whole number up to 2^24. Half of that is left over for differences of sums.
constexpr size_t kExactUpTo = size_t{1} << 23;

/// Values of either sign, none of them 0: whole numbers up to `most`, scaled by a power of two into
/// -1 to 1. Sums and products of these are exact in any order for as long as the whole numbers'
/// stay below kExactUpTo, so results need no tolerance, and one lost element in a million shows.
inline warpmark::Array<float> exact_values(warpmark::Harness& harness, size_t count, size_t most) {
  float scale = 1;
  while (scale * static_cast<float>(most) > 1) scale /= 2;
  warpmark::Array<float> values(count);
  for (float& value : values) {
    const float size = static_cast<float>(harness.between<size_t>(1, most)) * scale;
    // Mostly positive, so that a lost stretch does not add up to 0.
    value = harness.random() % 4 == 0 ? -size : size;
  }
  return values;
}

/// A launch that was refused shows in the values, if it matters.
inline void fetch(const warpmark::DeviceArray<float>& on_device, warpmark::Array<float>& on_host) {
  warpmark::expect_success(cudaDeviceSynchronize());
  on_device.download(on_host);
}
