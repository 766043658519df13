#pragma once

#include <array>

#include "marking/report/axis.hpp"
#include "marking/report/markup.hpp"

namespace warpmark::report::drawing {

inline constexpr double kWidth = 720;
inline constexpr double kLeft = 78;
inline constexpr double kRight = kWidth - 26;
inline constexpr double kTop = 64;
inline constexpr const char* kInk = "#222";
inline constexpr const char* kFaintInk = "#666";
inline constexpr const char* kGrid = "#e4e4e4";
/// Colour-blind readers can tell these colours apart too.
inline constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7"};

inline constexpr double kChartHeight = 440;
inline constexpr double kChartBottom = kChartHeight - 56;

Markup canvas(double height, const std::string& title, const std::string& subtitle);
void label(Markup& svg, double x, double y, const char* anchor, const char* colour,
           const std::string& text);
void grid_line(Markup& svg, double x1, double y1, double x2, double y2);
void draw_axes(Markup& svg, const Axis& x, const Axis& y, const std::string& x_label,
               const std::string& y_label);

}  // namespace warpmark::report::drawing
