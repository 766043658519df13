#include "marking/report/canvas.hpp"

#include <fmt/format.h>

namespace warpmark::report::drawing {

void label(Markup& svg, double x, double y, const char* anchor, const char* colour,
           const std::string& text) {
  svg.leaf("text", {{"x", x}, {"y", y}, {"text-anchor", anchor}, {"fill", colour}}, text);
}

Markup canvas(double height, const std::string& title, const std::string& subtitle) {
  Markup svg;
  svg.open("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                   {"viewBox", fmt::format("0 0 {} {}", kWidth, height)},
                   {"width", kWidth},
                   {"height", height},
                   {"font-family", "sans-serif"},
                   {"font-size", 13.0},
                   {"role", "img"},
                   {"aria-label", title}});
  svg.empty("rect", {{"width", kWidth}, {"height", height}, {"fill", "white"}});
  svg.leaf(
      "text",
      {{"x", kLeft}, {"y", 24.0}, {"font-size", 16.0}, {"font-weight", "bold"}, {"fill", kInk}},
      title);
  label(svg, kLeft, 44, "start", kFaintInk, subtitle);
  return svg;
}

void grid_line(Markup& svg, double x1, double y1, double x2, double y2) {
  svg.empty("line", {{"x1", x1}, {"y1", y1}, {"x2", x2}, {"y2", y2}, {"stroke", kGrid}});
}

void draw_axes(Markup& svg, const Axis& x, const Axis& y, const std::string& x_label,
               const std::string& y_label) {
  for (const double tick : x.ticks()) {
    grid_line(svg, x.pixel(tick), kTop, x.pixel(tick), kChartBottom);
    label(svg, x.pixel(tick), kChartBottom + 19, "middle", kFaintInk, x.label(tick));
  }
  for (const double tick : y.ticks()) {
    grid_line(svg, kLeft, y.pixel(tick), kRight, y.pixel(tick));
    label(svg, kLeft - 8, y.pixel(tick) + 4, "end", kFaintInk, y.label(tick));
  }
  label(svg, (kLeft + kRight) / 2, kChartHeight - 12, "middle", kInk, x_label);
  svg.leaf("text",
           {{"transform", fmt::format("translate(18 {}) rotate(-90)", (kTop + kChartBottom) / 2)},
            {"text-anchor", "middle"},
            {"fill", kInk}},
           y_label);
}

}  // namespace warpmark::report::drawing
