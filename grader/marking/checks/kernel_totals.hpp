#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "marking/checks/trial.hpp"

namespace warpmark::checks {

/// The work of a run's kernels, as the virtual GPU counted it.
struct KernelTotals {
  /// A program with its own `main` may repeat a launch, to warm up or to time it.
  enum Repeats { CountOnce, CountEach };

  /// Of the kernel with this name, or of all.
  explicit KernelTotals(const evidence::Run& run, Repeats repeats = CountEach,
                        const std::string& kernel = "");

  template <class Count>
  double sum(Count count) const {
    uint64_t total = 0;
    for (const trace::Profile* profile : profiles) total += std::invoke(count, profile->counters);
    return static_cast<double>(total);
  }

  /// The student's line with the most of it, or else the kernel's.
  template <class Count>
  trace::SourceLine worst_line(Count count) const {
    std::map<trace::SourceLine, uint64_t> lines{{where, 0}};
    for (const trace::Profile* profile : profiles) {
      for (const trace::LineProfile& line : profile->lines) {
        if (line.where.line > 0) lines[line.where] += std::invoke(count, line.counters);
      }
    }
    return std::ranges::max_element(lines, {}, [](const auto& line) { return line.second; })->first;
  }

  std::vector<const trace::Profile*> profiles;
  /// The launch that takes the most time, and its kernel's line.
  const trace::Launch* longest = nullptr;
  const trace::Profile* longest_profile = nullptr;
  trace::SourceLine where;
  double seconds = 0;
  /// A fault ended a kernel early, so the figures are lower bounds.
  bool was_cut_short = false;
};

/// On a real GPU, a program that the virtual one cannot run has no counters.
bool has_counters(const evidence::Run& run);
/// Says of each code that it could not be looked for in such a trial.
void observe_no_counters(const Trial& trial, const std::vector<std::string>& codes,
                         std::vector<Observation>& observations);

}  // namespace warpmark::checks
