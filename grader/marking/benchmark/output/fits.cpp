#include "marking/benchmark/output/fits.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace warpmark::benchmark {
namespace {

/// The tolerance allows for single precision, and for calls that a timer may or may not enclose.
constexpr double kTolerance = 0.003;

double as_double(uint64_t count) { return static_cast<double>(count); }

double rounds_in(const Reading& reading, Section section, const Timing& timing) {
  return section == kCompute
             ? as_double(timing.count)
             : std::max(1.0,
                        std::round(as_double(timing.bytes) / as_double(reading.array_bytes())));
}

/// Returns the timer's seconds as the number gives them, for each unit and divisor that fits.
std::vector<double> totals_printed(const PrintedNumber& number, const Reading& reading,
                                   Section section, const Timing& timing,
                                   const TimeForm& form = {}) {
  std::vector<double> totals;
  if (timing.never_read || (number.unit && number.unit->dimension != models::kTime &&
                            number.unit->dimension != models::kNumber))
    return totals;
  for (const double divisor : {1.0, rounds_in(reading, section, timing),
                               section == kCompute ? as_double(reading.repetitions) : 1.0}) {
    const bool is_of_one = divisor >= as_double(timing.count);
    if (form.share == (is_of_one ? Caption::Total : Caption::OneLaunch)) continue;
    for (const double unit : form.units) {
      const double total = number.value * unit * divisor;
      if (std::abs(total - timing.seconds) <=
          number.precision * unit * divisor + timing.slack + kTolerance * timing.seconds)
        totals.push_back(total);
    }
  }
  return totals;
}

struct Scale {
  double bytes_per_second;
  BandwidthFit fit;
};

void add_scales(const std::string& unit_text, std::vector<Scale>& scales) {
  const models::Unit unit = *models::parse_unit(unit_text);
  const double bits = contains(lower(unit_text), "bit") ? 8 : 1;
  const int steps = static_cast<int>(std::lround(std::log10(unit.scale * bits) / 3));
  scales.push_back({unit.scale, BandwidthFit::Exact});
  // "Gb/s" and "gbps" may mean bits.
  if (bits == 1 && !contains(unit_text, "B") && !contains(lower(unit_text), "byte"))
    scales.push_back({unit.scale / 8, BandwidthFit::Exact});
  for (int binary = 0; binary <= steps; ++binary) {
    scales.push_back({std::pow(1024.0, binary) * std::pow(1e3, steps - binary) / bits,
                      BandwidthFit::LoosePrefix});
  }
}

std::vector<Scale> scales_of(const PrintedNumber& number, const PrintedOutput& output) {
  std::vector<Scale> scales;
  if (number.unit && number.unit->dimension == models::kBandwidth) {
    add_scales(number.unit_text, scales);
    return scales;
  }
  if (number.unit && number.unit->dimension == models::kFlopRate) return scales;
  for (const std::string& unit : output.loose_bandwidth_units) add_scales(unit, scales);
  if (!scales.empty()) return scales;
  for (const char* unit : {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"}) add_scales(unit, scales);
  for (Scale& scale : scales) scale.fit = BandwidthFit::Exact;
  return scales;
}

}  // namespace

std::vector<double> byte_counts(const Reading& reading, Section section, const Timing& timing,
                                double accesses) {
  const double array = as_double(reading.array_bytes());
  if (section != kCompute)
    return {as_double(timing.bytes), array * rounds_in(reading, section, timing)};
  std::vector<double> counts{accesses * array * as_double(timing.count)};
  // A wrong number of launches is a finding of its own, and must not be charged again here.
  if (!timing.one_of_many && timing.count != reading.repetitions) {
    counts.push_back(accesses * array * as_double(reading.repetitions));
  }
  return counts;
}

bool fits_time(const PrintedNumber& number, const Reading& reading, Section section,
               const Timing& timing, const TimeForm& form) {
  return !totals_printed(number, reading, section, timing, form).empty();
}

BandwidthFit fits_bandwidth(const PrintedNumber& number, const PrintedOutput& output,
                            const Reading& reading, Section section, const Timing& timing,
                            double accesses, const std::vector<const PrintedNumber*>& times) {
  if (timing.never_read) return BandwidthFit::None;
  const double slack = std::max(timing.slack, 1e-6 * rounds_in(reading, section, timing));
  std::vector<std::pair<double, double>> spans{
      {std::max(timing.seconds - slack, 0.0), timing.seconds + slack}};
  for (const PrintedNumber* time : times) {
    for (const double total : totals_printed(*time, reading, section, timing))
      spans.emplace_back(total, total);
  }
  BandwidthFit best = BandwidthFit::None;
  for (const Scale scale : scales_of(number, output)) {
    for (const double bytes : byte_counts(reading, section, timing, accesses)) {
      for (const auto& [shortest, longest] : spans) {
        const double least =
            bytes / longest / scale.bytes_per_second * (1 - kTolerance) - number.precision;
        const double most =
            bytes / shortest / scale.bytes_per_second * (1 + kTolerance) + number.precision;
        if (!(number.value >= least && number.value <= most)) continue;
        if (scale.fit == BandwidthFit::Exact) return scale.fit;
        best = scale.fit;
      }
    }
  }
  return best;
}

bool is_informative(const PrintedNumber& number) {
  return std::isfinite(number.value) && number.value >= 4 * number.precision && number.value > 0;
}

}  // namespace warpmark::benchmark
