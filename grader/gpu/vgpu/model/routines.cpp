#include "gpu/vgpu/model/routines.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/vgpu/fragment.hpp"
#include "gpu/vgpu/model/traffic.hpp"

namespace warpmark::vgpu {
namespace {

using protocol::Element;
using protocol::Routine;

double elements_of(const protocol::Array& array) {
  double count = 1;
  for (const int64_t each : array.counts) count *= static_cast<double>(each);
  return count;
}

bool is_in_doubles(const Routine& routine) {
  const Element element = routine.a.is_used() ? routine.a.element : routine.d.element;
  return element == Element::Double || element == Element::DoubleComplex;
}

/// A library comes to a share of the card's rate, after a fixed time. These are fitted to an H200.
struct Pace {
  double fmas_per_cycle = 0;
  double start_seconds = 0;
};

Pace pace_of_product(const Gpu& gpu, const Routine& routine) {
  constexpr double kResultsToFillAnSm = 15'000;
  const Element element = routine.a.element;
  const bool is_hopper = gpu.facts.major >= 9;
  // Hopper's libraries use wgmma, which is faster than the machine file's mma.sync.
  const double tensor = gpu.tensor_fmas * (is_hopper ? 1.18 : 0.85);
  if (element == Element::Int8) return {2 * tensor, 4.5e-6};
  if (protocol::bytes_of(element) == 2 || routine.factors > Routine::Tf32) return {tensor, 4.5e-6};
  if (routine.factors == Routine::Tf32) return {tensor / 2, 9e-6};
  // The cards that are made for doubles have tensor cores for them.
  if (is_in_doubles(routine))
    return {gpu.double_fmas * (gpu.facts.singles_per_double <= 2 ? 1.83 : 0.9), 7.5e-6};
  const double filled = elements_of(routine.d) * static_cast<double>(routine.batches) /
                        (kResultsToFillAnSm * gpu.sms);
  return {gpu.single_fmas * std::lerp(0.52, 0.77, std::min(filled, 1.0)), 7.5e-6};
}

/// A transform goes over its data once for each short axis, and several times for a long one.
double passes_over_data(const Routine& routine) {
  constexpr int64_t kLongestInOnePass = 8192;
  if (routine.library != Routine::Fft) return 1;
  double passes = 0;
  for (const int64_t count : routine.d.counts)
    passes += count <= 1 ? 0 : count <= kLongestInOnePass ? 1 : std::ceil(std::log2(count) / 8);
  return std::max(passes, 1.0);
}

Pace pace_of(const Gpu& gpu, const Routine& routine) {
  constexpr double kSecondsOfPass = 2.8e-6;
  constexpr double kSecondsOfSolvedRow = 0.12e-6;
  if (routine.kind == Routine::Product && routine.d.counts[1] > 1)
    return pace_of_product(gpu, routine);
  const double rows =
      routine.kind == Routine::Solution ? static_cast<double>(routine.d.counts[0]) : 0;
  return {0.77 * (is_in_doubles(routine) ? gpu.double_fmas : gpu.single_fmas),
          passes_over_data(routine) * kSecondsOfPass + rows * kSecondsOfSolvedRow};
}

double arithmetic_seconds(const Gpu& gpu, const Routine& routine, double written_bytes) {
  // Drawing random numbers takes as long as so many flops for each byte.
  constexpr double kFlopsOfRandomByte = 48;
  const double flops =
      routine.library == Routine::Rand ? kFlopsOfRandomByte * written_bytes : flops_of(routine);
  return flops /
         (2 * gpu.sms * gpu.subpartitions * gpu.clock * pace_of(gpu, routine).fmas_per_cycle);
}

}  // namespace

double calls_of(const Routine& routine) {
  if (routine.kind == Routine::Product) return 2.5;
  return routine.gives_number() ? 5 : passes_over_data(routine);
}

double flops_of(const Routine& routine) {
  const double each =
      static_cast<double>(routine.batches) * (protocol::is_complex(routine.a.element) ? 4 : 1);
  const double results = elements_of(routine.d);
  switch (routine.kind) {
    case Routine::Product: return each * 2 * results * static_cast<double>(routine.a.counts[1]);
    case Routine::Solution: return each * results * static_cast<double>(routine.d.counts[0]);
    case Routine::Forward:
    case Routine::Backward: {
      const double points = std::max({results, elements_of(routine.a), 1.0});
      const bool is_real = routine.a.element != routine.d.element;
      return static_cast<double>(routine.batches) * (is_real ? 2.5 : 5) * points *
             std::log2(points);
    }
    case Routine::Exchange:
    case Routine::Delivery: return 0;
    default:
      return each * (routine.b.is_used() || routine.c.is_used() ? 2 : 1) *
             std::max(results, elements_of(routine.a));
  }
}

trace::Profile profile_of(const Gpu& gpu, const Routine& routine, double read_bytes,
                          double written_bytes) {
  constexpr std::array kNames{"cuBLAS", "cuFFT", "cuRAND"};
  const double bytes = read_bytes + written_bytes;
  const double far = dram_share(gpu, bytes);
  trace::Profile profile{
      .l2_bytes = bytes,
      .dram_bytes = bytes * far,
      .cold_bytes = bytes,
      .libraries = {{kNames.at(routine.library % kNames.size()), {}, flops_of(routine) > 0}},
      .is_routine = true};
  (is_in_doubles(routine) ? profile.double_flops : profile.single_flops) = flops_of(routine);
  const auto traffic_of = [](double moved) {
    const auto sectors = static_cast<uint64_t>(std::ceil(moved / kSectorBytes));
    return trace::Traffic{(sectors + 3) / 4, sectors, sectors};
  };
  profile.counters.loads = traffic_of(read_bytes);
  profile.counters.stores = traffic_of(written_bytes);
  const auto bound = [&](trace::Bound which) -> double& {
    return profile.bound_seconds.at(static_cast<size_t>(which));
  };
  constexpr double kShareOfDram = 0.8;
  constexpr double kShareOfL2 = 0.6;
  const double memory = bound(far > 0 ? trace::Bound::Dram : trace::Bound::L2) =
      passes_over_data(routine) * std::lerp(bytes / (kShareOfL2 * gpu.l2.bandwidth),
                                            bytes / (kShareOfDram * gpu.dram.bandwidth), far);
  const double arithmetic = bound(trace::Bound::Arithmetic) =
      arithmetic_seconds(gpu, routine, written_bytes);
  profile.seconds = (bound(trace::Bound::Launch) = pace_of(gpu, routine).start_seconds) +
                    std::cbrt(std::pow(memory, 3) + std::pow(arithmetic, 3));
  profile.bound = static_cast<trace::Bound>(std::ranges::max_element(profile.bound_seconds) -
                                            profile.bound_seconds.begin());
  return profile;
}

}  // namespace warpmark::vgpu
