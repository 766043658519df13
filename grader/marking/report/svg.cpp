#include "marking/report/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "marking/report/canvas.hpp"
#include "marking/report/wording.hpp"

namespace warpmark::report {
namespace {

using namespace drawing;
using result::Chart;
using result::Timeline;

Axis axis_for(const Chart& chart, double Chart::Point::*coordinate, double first_pixel,
              double last_pixel) {
  double low = HUGE_VAL;
  double high = 0;
  for (const Chart::Curve& curve : chart.curves) {
    // The factor leaves room for the limit's label.
    if (coordinate == &Chart::Point::y) high = std::max(high, curve.limit * 1.05);
    for (const Chart::Point& point : curve.points) {
      if (point.*coordinate > 0) low = std::min(low, point.*coordinate);
      high = std::max(high, point.*coordinate);
    }
  }
  return {low, high, chart.logarithmic, first_pixel, last_pixel};
}

void draw_curve(Markup& svg, const Chart::Curve& curve, const char* colour, const Axis& x,
                const Axis& y) {
  if (curve.limit > 0) {
    const double level = y.pixel(curve.limit);
    svg.empty("line", {{"x1", kLeft},
                       {"y1", level},
                       {"x2", kRight},
                       {"y2", level},
                       {"stroke", colour},
                       {"stroke-dasharray", "6 4"}});
    label(svg, kLeft + 8, level - 6, "start", colour, curve.limit_label);
  }
  std::string points;
  for (const Chart::Point& point : curve.points)
    points += fmt::format("{:.1f},{:.1f} ", x.pixel(point.x), y.pixel(point.y));
  svg.empty("polyline",
            {{"points", points}, {"fill", "none"}, {"stroke", colour}, {"stroke-width", 2.0}});
  for (const Chart::Point& point : curve.points) {
    svg.open("circle", {{"cx", x.pixel(point.x)},
                        {"cy", y.pixel(point.y)},
                        {"r", 3.5},
                        {"fill", point.extrapolated ? "white" : colour},
                        {"stroke", colour}});
    svg.leaf("title", {}, fmt::format("{:g}: {:.4g}", point.x, point.y)).close();
  }
}

void draw_legend(Markup& svg, const Chart& chart, double bottom) {
  const auto is_extrapolated = [](const Chart::Curve& curve) {
    return std::ranges::any_of(curve.points, &Chart::Point::extrapolated);
  };
  std::vector<std::pair<std::string, const char*>> entries;
  for (size_t i = 0; i < chart.curves.size(); ++i)
    entries.emplace_back(chart.curves[i].label, kColours.at(i % kColours.size()));
  if (std::ranges::any_of(chart.curves, is_extrapolated))
    entries.emplace_back("extrapolated", "white");
  double y = bottom - 20 * static_cast<double>(entries.size());
  for (const auto& [name, colour] : entries) {
    svg.empty(
        "circle",
        {{"cx", kRight - 140}, {"cy", y - 4}, {"r", 4.0}, {"fill", colour}, {"stroke", kFaintInk}});
    label(svg, kRight - 128, y, "start", kInk, name);
    y += 20;
  }
}

}  // namespace

std::string to_svg(const Chart& chart) {
  Markup svg = canvas(kChartHeight, chart.title, chart.provenance);
  const Axis x = axis_for(chart, &Chart::Point::x, kLeft, kRight);
  const Axis y = axis_for(chart, &Chart::Point::y, kChartBottom, kTop);
  draw_axes(svg, x, y, chart.x_label, chart.y_label);
  for (size_t i = 0; i < chart.curves.size(); ++i)
    draw_curve(svg, chart.curves[i], kColours.at(i % kColours.size()), x, y);
  draw_legend(svg, chart, kChartBottom);
  return svg.finish();
}

std::string to_svg(const Timeline& timeline) {
  constexpr double kLaneHeight = 38;
  constexpr double kCharacterWidth = 7;
  constexpr std::array kLanes{"Timers", "Host waits", "Copies", "Kernels", "Ranges", "Within"};
  constexpr std::array kLaneColours{"#007a59", "#777", "#0072b2", "#6b4c9a", "#007a59", "#a15c00"};
  const bool has_ranges =
      std::ranges::count(timeline.spans, Timeline::Ranges, &Timeline::Span::lane) > 0;
  using enum Timeline::Lane;
  const std::vector<Timeline::Lane> lanes =
      has_ranges ? std::vector{Ranges, InnerRanges, Waits, Copies, Kernels}
                 : std::vector{Timers, Waits, Copies, Kernels};
  const auto top_of = [&](Timeline::Lane lane) {
    return kTop + kLaneHeight * static_cast<double>(std::ranges::find(lanes, lane) - lanes.begin());
  };
  const double bottom = kTop + kLaneHeight * static_cast<double>(lanes.size());
  Markup svg =
      canvas(bottom + 34, has_ranges ? "Ranges, copies and kernels" : "Copies, kernels and timers",
             timeline.caption);
  const double origin = std::ranges::min(timeline.spans, {}, &Timeline::Span::start).start;
  const Axis x(0, std::ranges::max(timeline.spans, {}, &Timeline::Span::end).end - origin, false,
               kLeft, kRight);
  for (const double tick : x.ticks()) {
    grid_line(svg, x.pixel(tick), kTop, x.pixel(tick), bottom);
    label(svg, x.pixel(tick), bottom + 19, "middle", kFaintInk, tick == 0 ? "0" : time_text(tick));
  }
  for (const Timeline::Lane lane : lanes)
    label(svg, kLeft - 6, top_of(lane) + 0.6 * kLaneHeight, "end", kInk, kLanes.at(lane));
  for (const Timeline::Span& span : timeline.spans) {
    const double left = x.pixel(span.start - origin);
    const double width = std::max(x.pixel(span.end - origin) - left, 2.5);
    const double top = top_of(span.lane) + 6;
    svg.open("g").leaf("title", {},
                       fmt::format("{}: {}", span.label, time_text(span.end - span.start)));
    svg.empty("rect", {{"x", left},
                       {"y", top},
                       {"width", width},
                       {"height", kLaneHeight - 12},
                       {"rx", 2.0},
                       {"fill", span.faulty ? "#c62828" : kLaneColours.at(span.lane)},
                       {"stroke", "white"},
                       {"stroke-width", 0.6}});
    if (width > kCharacterWidth * static_cast<double>(span.label.size() + 1)) {
      label(svg, left + width / 2, top + 17, "middle", "white", span.label);
    } else if (span.lane == Timeline::Timers) {
      label(svg, left + width / 2, top - 5, "middle", span.faulty ? "#c62828" : kInk, span.label);
    }
    svg.close();
  }
  return svg.finish();
}

}  // namespace warpmark::report
