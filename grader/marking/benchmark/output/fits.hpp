#pragma once

#include <vector>

#include "marking/benchmark/output/printed.hpp"
#include "marking/benchmark/timers.hpp"

/// Whether one printed number can be a timer's time, or the bandwidth that follows from it.
namespace warpmark::benchmark {

/// The bytes that the timed work may be said to move; the first is the plain count.
std::vector<double> byte_counts(const Reading& reading, Section section, const Timing& timing,
                                double accesses);

/// The ways in which a time may be printed: by default in any unit, as a total or as an average.
struct TimeForm {
  std::vector<double> units{1.0, 1e-3, 1e-6, 1e-9};
  Caption::Share share = Caption::Unstated;
};

bool fits_time(const PrintedNumber& number, const Reading& reading, Section section,
               const Timing& timing, const TimeForm& form = {});

enum class BandwidthFit { None, Exact, LoosePrefix };

/// `times` are printed numbers that fit the timer: a bandwidth may follow from their cut digits.
BandwidthFit fits_bandwidth(const PrintedNumber& number, const PrintedOutput& output,
                            const Reading& reading, Section section, const Timing& timing,
                            double accesses, const std::vector<const PrintedNumber*>& times);

/// Whether it has enough digits for a fit to mean anything.
bool is_informative(const PrintedNumber& number);

}  // namespace warpmark::benchmark
