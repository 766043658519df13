#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "marking/benchmark/output/fits.hpp"

namespace warpmark::benchmark {

inline constexpr int kNoFit = 100;

/// The timers are indexed by run and then by section.
using RunTimings = std::vector<std::array<std::vector<Timing>, 3>>;

/// A slot is one position in the output, with the number printed there in each run.
struct Slot {
  /// A fit gives, by section, the flaws of the best timer that matches in every run, or kNoFit.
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
