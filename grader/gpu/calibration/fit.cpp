#include "gpu/calibration/fit.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/vgpu/model/timing.hpp"

namespace warpmark::calibration {
namespace {

using Figures = std::map<std::string, double>;
using Row = CalibrationRecords::Row;

/// No device attribute reports this, and every architecture from sm_70 on has four.
constexpr double kSubpartitions = 4;
/// The virtual GPU counts these for one iteration of a grid-stride loop with a load and a store.
constexpr double kLoopInstructions = 9;
constexpr double kLoopLogicCycles = 6;
constexpr double kLoopCycles = 55;
/// It counts these for what comes before the loop.
constexpr double kStartInstructions = 16.5;
constexpr double kStartCycles = 54;
constexpr double kWordBytes = 8;
/// The virtual GPU adds this to a copy's link time, for the call and for waking the host.
constexpr double kCopyCallSeconds = 3e-6;

struct CurvePoint {
  vgpu::Work work;
  double seconds = 0;
};
using Curve = std::vector<CurvePoint>;

/// Computes the streaming kernel's totals directly, so that the fit need not simulate it.
vgpu::Work streaming_work(const Row& row) {
  const double blocks = row[0];
  const double threads = row[1];
  const double bytes = row[2];
  const double passes = row[3];
  const vgpu::Kernel empty;
  vgpu::Work work({.kernel = &empty}, {});
  work.blocks = work.resident_blocks = blocks;
  work.warps = blocks * threads / vgpu::kLanes;
  const double trips = passes * bytes / kWordBytes / vgpu::kLanes;
  work.instructions = trips * kLoopInstructions + work.warps * kStartInstructions;
  work.on_unit.at(static_cast<size_t>(vgpu::Unit::Integer)) = trips * kLoopLogicCycles;
  work.waits.trips = work.waits.missing_trips = trips;
  work.waits.cycles = trips * kLoopCycles + work.warps * kStartCycles;
  work.extent = bytes;
  const double sectors = passes * bytes / vgpu::kSectorBytes;
  work.loads = work.stores = {trips, sectors, sectors, passes * bytes / vgpu::kLineBytes, bytes};
  work.cache_passes = 2 * work.loads.cache_lines;
  return work;
}

Curve curve_of(const CalibrationRecords& records, const std::string& name) {
  Curve curve;
  for (const Row& row : records.rows(name, 5)) curve.push_back({streaming_work(row), row.back()});
  return curve;
}

std::vector<double> ratios_to(const Curve& curve, const Figures& figures) {
  const vgpu::Gpu gpu("", figures);
  std::vector<double> ratios;
  for (const CurvePoint& point : curve)
    ratios.push_back(vgpu::estimate_launch(gpu, point.work).seconds / point.seconds);
  return ratios;
}

double misfit(const Curve& curve, const Figures& figures) {
  double sum = 0;
  for (const double ratio : ratios_to(curve, figures)) sum += std::pow(std::log(ratio), 2);
  return sum;
}

struct Unknown {
  std::string path;
  double least = 0;
  double most = 0;
};

/// Minimises the squared log error by compass search, starting from the current figures.
void fit(const Curve& curve, const std::vector<Unknown>& unknowns, Figures& figures) {
  for (const Unknown& unknown : unknowns)
    figures[unknown.path] = std::clamp(figures[unknown.path], unknown.least, unknown.most);
  double best = misfit(curve, figures);
  for (double step = 0.25; step > 1e-5;) {
    const double before = best;
    for (const Unknown& unknown : unknowns) {
      for (const double factor : {1 + step, 1 / (1 + step)}) {
        double& value = figures[unknown.path];
        const double kept = value;
        value = std::clamp(value * factor, unknown.least, unknown.most);
        const double tried = misfit(curve, figures);
        if (!(tried < best)) value = kept;
        best = std::min(best, tried);
      }
    }
    if (!(best < before)) step /= 2;
  }
}

void read_facts(const CalibrationRecords& records, Figures& figures) {
  figures["gpu.architecture"] = records.number("architecture");
  figures["gpu.sms"] = records.number("sms");
  figures["gpu.subpartitions"] = kSubpartitions;
  figures["gpu.per_sm.threads"] = records.number("threads_per_sm");
  figures["gpu.per_sm.blocks"] = records.number("blocks_per_sm");
  figures["gpu.per_sm.shared"] = records.number("shared_per_sm");
  figures["gpu.dram.size"] = records.number("memory");
  figures["gpu.dram.bus"] = records.number("memory_bus");
  figures["gpu.dram.bandwidth"] = 2 * records.number("memory_clock") * records.number("memory_bus");
  figures["gpu.l2.size"] = records.number("l2_size");
}

void add_arithmetic(const CalibrationRecords& records, Figures& figures) {
  for (const std::string precision : {"double", "single"}) {
    const Row row = records.fastest(precision, 3);
    const double rate = row[0] / row[1] / figures["gpu.sms"] / kSubpartitions;
    // FMA unit counts are powers of two, and loop overhead puts the measured rate slightly below.
    const double units = std::exp2(std::round(std::log2(rate)));
    figures["gpu.fmas_per_cycle." + precision] = std::abs(rate / units - 1) < 0.05 ? units : rate;
    figures["gpu.clock"] = row[1] / row[2];
  }
}

void fit_launches(const CalibrationRecords& records, Figures& figures) {
  figures["gpu.launch.call"] = records.fastest("launch_on_host", 1).back();
  const double start = figures["gpu.launch.start"] = records.number("launch_on_card");
  const Row small = records.fastest("small_blocks", 3);
  figures["gpu.launch.block"] = (small[2] - start) / (small[0] / figures["gpu.sms"]);
  const Row large = records.fastest("large_blocks", 3);
  figures["gpu.launch.turnover"] = (large[2] - start) / (large[0] / large[1]);
  const Row atomics = records.fastest("atomics", 2);
  figures["gpu.l2.atomic"] = (atomics[1] - start) / atomics[0];
}

void fit_link(const CalibrationRecords& records, Figures& figures) {
  const double least =
      (records.fastest("small_upload", 2)[1] + records.fastest("small_download", 2)[1]) / 2;
  figures["link.latency"] = std::max(least - kCopyCallSeconds, least / 4);
  for (const std::string copy :
       {"pinned_upload", "pinned_download", "pageable_upload", "pageable_download"}) {
    const Row row = records.fastest(copy, 2);
    figures["link." + copy] = row[0] / (row[1] - least);
  }
  const auto [slower, faster] =
      std::minmax(figures["link.pinned_upload"], figures["link.pinned_download"]);
  figures["link.pinned"] = (slower + faster) / 2;
  figures["link.bandwidth"] =
      std::max(records.has("link_bandwidth") ? records.number("link_bandwidth") : 0, faster);
}

double highest_bandwidth(const CalibrationRecords& records, const std::string& level) {
  double highest = 0;
  for (const Row& row : records.rows(level, 5))
    highest = std::max(highest, 2 * row[2] * row[3] / row[4]);
  return highest;
}

std::vector<Unknown> begin_level(const std::string& level, const CalibrationRecords& records,
                                 double most_bandwidth, Figures& figures) {
  const std::string path = "gpu." + level;
  figures[path + ".latency"] = records.number(level + "_latency");
  const double latency = figures[path + ".latency"] / figures["gpu.clock"];
  figures[path + ".sustained"] = highest_bandwidth(records, level);
  figures[path + ".round_trip"] = latency;
  figures[path + ".knee"] = 2;
  return {{path + ".sustained", 0, most_bandwidth},
          {path + ".round_trip", latency / 4, latency * 4},
          {path + ".knee", 1, 16}};
}

/// A soft knee pulls the fitted plateau upwards, so it is capped at the measured bandwidth.
double most_dram_bandwidth(const CalibrationRecords& records, const Figures& figures) {
  const Row copy = records.fastest("device_copy", 2);
  const double copied = copy[0] / (copy[1] - figures.at("gpu.launch.start"));
  return std::min(std::max(copied, highest_bandwidth(records, "dram")),
                  figures.at("gpu.dram.bandwidth"));
}

/// The modelled time has a kink at the L2 size, so a grid search replaces the compass search.
void fit_l2_size(const Curve& sizes, Figures& figures) {
  const double whole = figures["gpu.l2.size"];
  std::map<double, double> by_misfit;
  for (int sixteenths = 16; sixteenths > 4; --sixteenths) {
    const double size = figures["gpu.l2.size"] = whole * sixteenths / 16;
    by_misfit.emplace(misfit(sizes, figures), size);
  }
  figures["gpu.l2.size"] = by_misfit.begin()->second;
}

}  // namespace

FittedCard fit_card(const CalibrationRecords& records) {
  Figures figures;
  read_facts(records, figures);
  add_arithmetic(records, figures);
  fit_launches(records, figures);
  fit_link(records, figures);
  for (const auto& [path, value] : figures) {
    if (!(value > 0 && std::isfinite(value)))
      records.fail("the measurements contradict each other, and leave nothing for " + path);
  }

  Curve curves = curve_of(records, "dram");
  const Curve l2 = curve_of(records, "l2");
  const auto of_dram = begin_level("dram", records, most_dram_bandwidth(records, figures), figures);
  const auto of_l2 = begin_level("l2", records, 3 * highest_bandwidth(records, "l2"), figures);
  fit(curves, of_dram, figures);
  fit(l2, of_l2, figures);
  fit_l2_size(curve_of(records, "size"), figures);

  curves.insert(curves.end(), l2.begin(), l2.end());
  std::vector<double> errors = ratios_to(curves, figures);
  for (double& error : errors) error = std::abs(error - 1);
  std::ranges::sort(errors);
  return {figures, errors[errors.size() / 2], errors.back()};
}

}  // namespace warpmark::calibration
