#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "marking/benchmark/output/fits.hpp"

namespace warpmark::benchmark {

inline constexpr int kNoFit = 100;

/// For each run and section, all its timers.
using RunTimings = std::vector<std::array<std::vector<Timing>, 3>>;

/// One place in the output, with its number in each run.
struct Slot {
  /// For each section, the flaws of the best timer that it fits in every run.
  using Fit = std::array<int, 3>;

  std::vector<const PrintedNumber*> numbers;
  Fit as_time{kNoFit, kNoFit, kNoFit};
  Fit as_bandwidth{kNoFit, kNoFit, kNoFit};

  const PrintedNumber& first() const { return *numbers.front(); }
  bool varies() const {
    return std::ranges::any_of(
        numbers, [&](const PrintedNumber* number) { return number->text != first().text; });
  }
  bool is_informative() const {
    return varies() && std::ranges::any_of(numbers, [](const PrintedNumber* number) {
             return benchmark::is_informative(*number);
           });
  }
};

}  // namespace warpmark::benchmark
