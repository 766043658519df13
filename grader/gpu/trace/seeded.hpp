#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "gpu/trace/trace.hpp"

/// A replay runs a launch on seeded data and classifies what happened to each element.
namespace warpmark::trace {

inline constexpr size_t kMostReplays = 256;
inline constexpr size_t kMostEffectRuns = 4096;
/// A replay keeps the contents of allocations up to this size, such as a factor on the device.
inline constexpr uint64_t kMostCopiedBytes = uint64_t{1} << 16;

inline void append_run(std::vector<Effect::Run>& runs, const Effect::Run& run) {
  if (!runs.empty() && runs.back().power == run.power) {
    runs.back().end = run.end;
  } else {
    runs.push_back(run);
  }
}

template <class T>
struct SeededArray {
  uint64_t seed = 0;
  double factor = 0;
  bool in_place = true;

  /// Values have both signs and full mantissas, so no other operation matches by accident.
  T before(uint64_t index) const {
    const uint64_t bits = (seed + index) * 0x9E37'79B9'7F4A'7C15;
    if constexpr (std::is_same_v<T, double>)
      return std::bit_cast<double>((bits & 0x801F'FFFF'FFFF'FFFF) | 0x4020'0000'0000'0001);
    if constexpr (std::is_same_v<T, float>)
      return std::bit_cast<float>(static_cast<uint32_t>(bits & 0x80FF'FFFF) | 0x4100'0001);
    return static_cast<T>(bits % 1000 + 3);
  }

  T held(T value) const { return in_place ? value : T{1}; }

  /// Appends runs for the elements from `first` on, and stops beyond kMostEffectRuns.
  void classify(std::span<const T> after, uint64_t first, std::vector<Effect::Run>& runs) const {
    const uint64_t end = first + after.size();
    for (uint64_t i = first; i < end && runs.size() <= kMostEffectRuns; ++i) {
      if (!runs.empty() && runs.back().power == 1) {
        while (i < end &&
               static_cast<double>(after[i - first]) == static_cast<double>(before(i)) * factor)
          ++i;
        runs.back().end = i;
        if (i == end) break;
      }
      const auto value = static_cast<double>(after[i - first]);
      append_run(runs, {i, i + 1, power_between(before(i), after[i - first]),
                        static_cast<double>(before(i)),
                        std::isfinite(value) ? value : std::numeric_limits<double>::max()});
    }
  }

 private:
  int power_between(T start, T after) const {
    constexpr int kMostPower = 100;
    if (after == held(start)) return Effect::kUntouched;
    auto exact = static_cast<double>(start);
    for (int power = 0; power <= kMostPower; ++power) {
      if (static_cast<double>(after) == exact) return power;
      if (power == 1 && sizeof(T) == 8 && static_cast<double>(after) == static_cast<float>(exact))
        return Effect::kRounded;
      exact *= factor;
      if constexpr (std::is_same_v<T, float>) exact = static_cast<float>(exact);
    }
    return Effect::kOther;
  }
};

}  // namespace warpmark::trace
