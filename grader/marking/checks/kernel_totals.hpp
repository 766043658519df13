#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "marking/checks/trial.hpp"

namespace warpmark::checks {

struct KernelTotals {
  /// CountOnce suits a program with its own `main`, which may repeat a launch to time it.
  enum Repeats { CountOnce, CountEach };

  /// An empty `kernel` selects all kernels.
  explicit KernelTotals(const evidence::Run& run, Repeats repeats = CountEach,
                        const std::string& kernel = "");

  template <class Count>
  double sum(Count count) const {
    uint64_t total = 0;
    for (const trace::Profile* profile : profiles) total += std::invoke(count, profile->counters);
    return static_cast<double>(total);
  }

  /// Returns the student's line with the highest count, or else the longest kernel's line.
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
  /// The next three members describe the launch that takes the most time.
  const trace::Launch* longest = nullptr;
  const trace::Profile* longest_profile = nullptr;
  trace::SourceLine where;
  double seconds = 0;
  /// A fault ended a kernel early, so the figures are lower bounds.
  bool was_cut_short = false;
};

/// Returns false for a run on a real GPU of a program that the virtual GPU cannot run.
bool has_counters(const evidence::Run& run);
void observe_no_counters(const Trial& trial, const std::vector<std::string>& codes,
                         std::vector<Observation>& observations);

}  // namespace warpmark::checks
