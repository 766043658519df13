#pragma once

#include <array>
#include <optional>
#include <vector>

#include "marking/benchmark/output/printed.hpp"
#include "marking/benchmark/timers.hpp"

/// Finds a section's time and bandwidth among the printed numbers by their values. The same
/// arguments are run at several speeds of the machine, and a figure has to fit in every run, so
/// that a chance fit is all but ruled out. Only then is a figure held to its unit and its label.
namespace warpmark::benchmark {

/// How a figure differs from what its unit or label says.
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
    /// Printed under this name, and the same at every speed.
    Constant,
    /// A time that comes from a timer around none of the work.
    Misplaced,
    /// Printed, but it does not follow from the timer.
    Wrong,
    /// A number may be meant for it, and fits nothing that is known.
    Unexplained,
  };
  State state = Absent;
  /// As printed in the first run; empty for Absent.
  std::optional<PrintedNumber> number;
  /// It is right if GB means 2^30 bytes, or GiB 10^9.
  bool loose_prefix = false;
  std::optional<Mislabel> mislabel;
};

struct SectionFigures {
  Figure time;
  Figure bandwidth;
  /// The first run's timers that the figures fit, or all of the section's where they fit none.
  std::vector<Timing> timings;
  bool timings_are_printed = false;
  /// The bandwidth that follows from the first of them, and its bytes.
  double expected_bandwidth = 0;
  double expected_bytes = 0;
};

using Figures = std::array<SectionFigures, 3>;

/// `readings` are runs with the same arguments.
Figures find_figures(const std::vector<Reading>& readings, const Workload& workload);

}  // namespace warpmark::benchmark
