#pragma once

#include <array>
#include <optional>
#include <vector>

#include "marking/benchmark/output/printed.hpp"
#include "marking/benchmark/timers.hpp"

/// Finds each section's time and bandwidth among the printed numbers by value. The program runs at
/// several machine speeds and a figure must fit in every run, which all but rules out a chance fit.
/// Units and labels are checked only afterwards.
namespace warpmark::benchmark {

struct Mislabel {
  std::string message;
  std::string expected;
  PrintedNumber number;
  std::string hint;
};

struct Figure {
  enum State {
    Right,
    Absent,
    /// A number has this figure's label, but is the same at every speed.
    Constant,
    /// The time comes from a timer that encloses none of the work.
    Misplaced,
    /// The figure is printed, but does not follow from the timer.
    Wrong,
    /// A number may be meant as this figure, but fits nothing known.
    Unexplained,
  };
  State state = Absent;
  /// The number is the one printed in the first run, or empty for Absent.
  std::optional<PrintedNumber> number;
  /// This is set if the figure is right only when GB and GiB are confused.
  bool loose_prefix = false;
  std::optional<Mislabel> mislabel;
};

struct SectionFigures {
  Figure time;
  Figure bandwidth;
  /// These are the first run's timers that the figures fit, or all of the section's if none fits.
  std::vector<Timing> timings;
  bool timings_are_printed = false;
  double expected_bandwidth = 0;
  double expected_bytes = 0;
};

using Figures = std::array<SectionFigures, 3>;

/// All readings must be of runs with the same arguments.
Figures find_figures(const std::vector<Reading>& readings, const Workload& workload);

}  // namespace warpmark::benchmark
