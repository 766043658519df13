#include "marking/report/profile_pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "marking/report/canvas.hpp"
#include "marking/report/wording.hpp"
#include "support/text.hpp"

namespace warpmark::report {
namespace {

using namespace drawing;

constexpr const char* kWaste = "#f3c9b0";
constexpr int64_t kSectorBytes = 32;
constexpr int64_t kBanks = 32;
constexpr double kMargin = 24;
constexpr double kColumn = (kWidth - 2 * kMargin) / 32;
constexpr double kLanesTop = 76;
constexpr double kTargetsTop = 190;

void box(Markup& svg, double x, double y, double width, double height, const char* fill,
         const char* stroke = "none") {
  svg.empty("rect", {{"x", x},
                     {"y", y},
                     {"width", width},
                     {"height", height},
                     {"fill", fill},
                     {"stroke", stroke}});
}

double column(size_t index) { return kMargin + kColumn * static_cast<double>(index); }

void small_label(Markup& svg, double x, double y, const char* colour, size_t number) {
  svg.leaf("text",
           {{"x", x}, {"y", y}, {"text-anchor", "middle"}, {"font-size", 10.0}, {"fill", colour}},
           std::to_string(number));
}

template <class Target>
void draw_lanes(Markup& svg, const trace::WarpAccess& access, Target target_of) {
  label(svg, kMargin, kLanesTop - 7, "start", kFaintInk, "lanes");
  for (size_t lane = 0; lane < access.offsets.size(); ++lane) {
    const bool idle = access.offsets[lane] == trace::WarpAccess::kIdle;
    const double middle = column(lane) + kColumn / 2;
    box(svg, column(lane) + 1, kLanesTop, kColumn - 2, 18, idle ? kGrid : kColours[0]);
    small_label(svg, middle, kLanesTop + 13, idle ? kFaintInk : "white", lane);
    if (idle) continue;
    svg.empty("line", {{"x1", middle},
                       {"y1", kLanesTop + 18},
                       {"x2", target_of(access.offsets[lane])},
                       {"y2", kTargetsTop},
                       {"stroke", kColours[0]},
                       {"stroke-opacity", 0.55}});
  }
}

std::string title_of(const trace::LineProfile& line) {
  return fmt::format("One warp's {} at {}", line.example.stores ? "store" : "load",
                     place_of(line.where));
}

std::string draw_sectors(const trace::LineProfile& line, const std::set<int64_t>& offsets) {
  const int bytes = line.example.bytes;
  std::map<int64_t, double> lefts;
  for (const int64_t offset : offsets) lefts[offset / kSectorBytes];
  constexpr double kGap = 0.3;
  double end = 0;
  for (auto& [sector, left] : lefts)
    end = (left = end + (end == 0 || lefts.contains(sector - 1) ? 0 : kGap)) + 1;
  const double width = (kWidth - 2 * kMargin) / std::max(end, 4.0);
  const auto x_of = [&](int64_t offset) {
    return kMargin + width * (lefts.at(offset / kSectorBytes) +
                              static_cast<double>(offset % kSectorBytes) / kSectorBytes);
  };
  Markup svg = canvas(kTargetsTop + 68, title_of(line),
                      fmt::format("It uses {} bytes, and moves {} of 32 bytes.",
                                  offsets.size() * bytes, counted(lefts.size(), "sector")));
  draw_lanes(svg, line.example,
             [&](int64_t offset) { return x_of(offset) + width * bytes / kSectorBytes / 2; });
  for (const auto& [sector, left] : lefts)
    box(svg, kMargin + width * left, kTargetsTop, width, 30, kWaste, kFaintInk);
  for (const int64_t offset : offsets)
    box(svg, x_of(offset), kTargetsTop, width * bytes / kSectorBytes, 30, kColours[0]);
  for (const auto& [sector, left] : lefts)
    box(svg, kMargin + width * left, kTargetsTop + 30, 1, 6, kInk);
  label(svg, kMargin, kTargetsTop + 50, "start", kFaintInk,
        "sectors of global memory: blue bytes are used, pale ones are moved for nothing");
  return svg.finish();
}

std::string draw_banks(const trace::LineProfile& line, const std::set<int64_t>& offsets) {
  std::array<std::set<int64_t>, kBanks> words;
  for (const int64_t offset : offsets) {
    for (int64_t word = offset / 4; word <= (offset + line.example.bytes - 1) / 4; ++word)
      words.at(word % kBanks).insert(word);
  }
  size_t deepest = 0;
  size_t total = 0;
  for (const auto& bank : words) {
    deepest = std::max(deepest, bank.size());
    total += bank.size();
  }
  const size_t needed = (total + kBanks - 1) / kBanks;
  const double row = std::min(16.0, 130 / static_cast<double>(deepest));
  const double bottom = kTargetsTop + 20 + row * static_cast<double>(deepest);
  Markup svg =
      canvas(bottom + 36, title_of(line),
             fmt::format("The busiest bank holds {}, and delivers one a pass; {} would do.",
                         counted(deepest, "word"), counted(needed, "pass", "passes")));
  draw_lanes(svg, line.example,
             [](int64_t offset) { return column(offset / 4 % kBanks) + kColumn / 2; });
  for (size_t bank = 0; bank < words.size(); ++bank) {
    box(svg, column(bank) + 1, kTargetsTop, kColumn - 2, 18, kGrid);
    small_label(svg, column(bank) + kColumn / 2, kTargetsTop + 13, kInk, bank);
    for (size_t pass = 0; pass < words.at(bank).size(); ++pass)
      box(svg, column(bank) + 1, kTargetsTop + 20 + row * static_cast<double>(pass), kColumn - 2,
          row - 1, kColours.at(pass < needed ? 0 : 1));
  }
  label(svg, kMargin, bottom + 20, "start", kFaintInk,
        "banks of shared memory, with a box for each word: orange ones wait for a further pass");
  return svg.finish();
}

struct RooflinePoint {
  std::string kernel;
  double intensity;
  double gigaflops;
};

void draw_roof(Markup& svg, const Axis& x, const Axis& y, double bandwidth, double peak,
               const char* name) {
  const double left = std::max(x.ticks().front(), y.ticks().front() / bandwidth);
  svg.empty("polyline",
            {{"points", fmt::format("{:.1f},{:.1f} {:.1f},{:.1f} {:.1f},{:.1f}", x.pixel(left),
                                    y.pixel(left * bandwidth), x.pixel(peak / bandwidth),
                                    y.pixel(peak), kRight, y.pixel(peak))},
             {"fill", "none"},
             {"stroke", kInk},
             {"stroke-width", 1.5}});
  label(svg, kRight - 4, y.pixel(peak) - 5, "end", kInk,
        fmt::format("{}: {:.0f} GFLOP/s", name, peak));
}

}  // namespace

std::string draw_roofline(const result::Roof& roof, const std::vector<KernelSummary>& kernels) {
  std::vector<RooflinePoint> points;
  const double bandwidth = roof.bandwidth / 1e9;
  const auto [low_peak, high_peak] =
      std::minmax({roof.single_flops / 1e9, roof.double_flops / 1e9});
  std::pair intensities{low_peak / bandwidth / 4, high_peak / bandwidth * 2};
  double lowest = low_peak / 4;
  double highest = high_peak;
  for (const KernelSummary& kernel : kernels) {
    const trace::Profile& profile = *kernel.profile;
    const double flops = profile.single_flops + profile.double_flops;
    if (flops == 0 || profile.cold_bytes == 0) continue;
    points.push_back(
        {kernel.longest->kernel, flops / profile.cold_bytes, flops / profile.seconds / 1e9});
    intensities = {std::min(intensities.first, points.back().intensity),
                   std::max(intensities.second, points.back().intensity)};
    lowest = std::min(lowest, points.back().gigaflops);
    highest = std::max(highest, points.back().gigaflops);
  }
  if (points.empty()) return "";
  Markup svg = canvas(
      kChartHeight, "Roofline",
      fmt::format(
          "Simulated. The slope is DRAM's {:.0f} GB/s; L2 and tensor cores can exceed the roofs.",
          bandwidth));
  const Axis x(intensities.first, intensities.second, true, kLeft, kRight);
  const Axis y(lowest, highest * 1.5, true, kChartBottom, kTop);
  draw_axes(svg, x, y, "floating-point operations for each byte that must come from or go to DRAM",
            "GFLOP/s");
  draw_roof(svg, x, y, bandwidth, roof.single_flops / 1e9, "single precision");
  if (std::ranges::any_of(
          kernels, [](const KernelSummary& kernel) { return kernel.profile->double_flops > 0; }))
    draw_roof(svg, x, y, bandwidth, roof.double_flops / 1e9, "double precision");
  std::ranges::sort(points, std::greater(), &RooflinePoint::gigaflops);
  std::vector<std::pair<double, double>> labels;
  for (const RooflinePoint& point : points) {
    const double left = x.pixel(point.intensity);
    double level = y.pixel(point.gigaflops);
    svg.open("circle", {{"cx", left}, {"cy", level}, {"r", 5.0}, {"fill", kColours[0]}});
    svg.leaf("title", {},
             fmt::format("{}: {:.3g} FLOP/B, {:.4g} GFLOP/s", point.kernel, point.intensity,
                         point.gigaflops))
        .close();
    for (const auto& [other_left, other_level] : labels) {
      if (std::abs(other_left - left) < 130) level = std::max(level, other_level + 14);
    }
    labels.emplace_back(left, level);
    const bool at_right_edge = left > kRight - 130;
    label(svg, left + (at_right_edge ? -9 : 9), level + 4, at_right_edge ? "end" : "start",
          kColours[0], point.kernel);
  }
  return svg.finish();
}

std::string draw_bounds(const trace::Profile& profile) {
  constexpr double kRow = 23;
  constexpr double kBarsLeft = 130;
  Markup svg = canvas(kTop + kRow * trace::kBounds + 10, "What bounds it",
                      "The time that each resource would need by itself, simulated");
  const double longest = std::ranges::max(profile.bound_seconds);
  for (size_t i = 0; i < trace::kBounds; ++i) {
    const auto bound = static_cast<trace::Bound>(i);
    const double seconds = profile.bound_seconds.at(i);
    const double top = kTop + kRow * static_cast<double>(i);
    const double width = (kRight - kBarsLeft - 70) * seconds / longest;
    label(svg, kBarsLeft - 8, top + 13, "end", kInk, name_of(bound));
    box(svg, kBarsLeft, top, width, kRow - 6, kColours.at(bound == profile.bound ? 1 : 0));
    label(svg, kBarsLeft + width + 6, top + 13, "start", kFaintInk,
          seconds > 0 ? time_text(seconds) : "none");
  }
  return svg.finish();
}

std::string draw_access(const trace::LineProfile& line) {
  std::set<int64_t> offsets(line.example.offsets.begin(), line.example.offsets.end());
  offsets.erase(trace::WarpAccess::kIdle);
  return line.example.shared ? draw_banks(line, offsets) : draw_sectors(line, offsets);
}

}  // namespace warpmark::report
