#pragma once

#include <vector>

#include "marking/benchmark/output/printed.hpp"
#include "marking/benchmark/timers.hpp"

namespace warpmark::benchmark {

/// Returns the byte counts that are accepted for the timed work, the plain count first.
std::vector<double> byte_counts(const Reading& reading, Section section, const Timing& timing,
                                double accesses);

struct TimeForm {
  std::vector<double> units{1.0, 1e-3, 1e-6, 1e-9};
  Caption::Share share = Caption::Unstated;
};

bool fits_time(const PrintedNumber& number, const Reading& reading, Section section,
               const Timing& timing, const TimeForm& form = {});

enum class BandwidthFit { None, Exact, LoosePrefix };

/// `times` are the printed times, since a bandwidth may be computed from their rounded values.
BandwidthFit fits_bandwidth(const PrintedNumber& number, const PrintedOutput& output,
                            const Reading& reading, Section section, const Timing& timing,
                            double accesses, const std::vector<const PrintedNumber*>& times);

/// A number is informative if it has enough digits for a fit to mean anything.
bool is_informative(const PrintedNumber& number);

}  // namespace warpmark::benchmark
